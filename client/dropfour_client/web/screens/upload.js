// Uploading a bot, and looking after it: `#/upload` for a new one, and `#/upload/NAME`.

/** @import {Messages} from "../wire" */
import { looksSaved, openSaved, signOutButton } from "../parts/belongings.js";
import { games, versions } from "../parts/bot-history.js";
import { confirmThat } from "../parts/dialog.js";
import { VERBATIM } from "../parts/name-form.js";
import {
  keepUnsure,
  ownBots,
  savedToken,
  saveToken,
  sendFile,
  suggestName,
} from "../parts/uploading.js";
import { button, card, copy, deadEnd, note, typed } from "../parts/widgets.js";
import { addressOf, currentAddress } from "../shared/address.js";
import { h } from "../shared/view.js";
import { changed, notify, server, state } from "../state.js";
import { sentence } from "../words.js";

const REFRESH_MS = 1500;
const WHAT = "A Python file, a notebook, a Kaggle agent, a program, or a zip of several files.";
const AWAY = "The server is away. Try again in a moment.";
const TOKENS = "Your operator may have given you one. In a terminal, `dropfour token` prints it.";

/** @type {File | null} Dropped on another screen. */
let dropped = null;
let take = (/** @type {File} */ _file) => {};

// A file that is dropped anywhere comes here, and does not replace the page. A saved account is
// opened, and never uploaded as a bot.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const files = event.dataTransfer?.files;
  if (!files?.length) return;
  event.preventDefault();
  if (looksSaved(files[0])) openSaved(files[0]);
  else if (!state.takesUploads) notify("This server takes no uploads.");
  else if (files.length > 1 || event.dataTransfer?.items[0]?.webkitGetAsEntry()?.isDirectory) {
    notify("Drop one file. For a folder or several files, zip them first.");
  } else if (currentAddress().path[0] === "upload") take(files[0]);
  else {
    dropped = files[0];
    location.hash = addressOf(["upload"]);
  }
});

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function upload({ path: [, opened = ""] }) {
  /** @type {Messages["uploads"] | null} */
  let bot = null;
  /** @type {File | null} */
  let file = null;
  /** @type {number | null} The share that has been sent. */
  let sent = null;
  let [name, token, problem] = [opened, "", ""];
  /** Why the latest look at the bot was refused. It goes as soon as one succeeds. */
  let barred = "";
  let [wasOffline, isClosed] = [false, false];
  const timer = setInterval(() => state.online && refresh(), REFRESH_MS);

  take = (chosen) => {
    if (sent !== null) return;
    [file, problem] = [chosen, ""];
    name ||= suggestName(chosen.name, state.name);
    if (bot) submit();
    changed();
  };
  if (dropped) take(dropped);
  dropped = null;

  /** It may begin with a name or a file's, whose case must be kept. @param {Messages["error"]} refusal */
  const describe = (refusal) =>
    [name, file?.name].some((one) => one && refusal.message.startsWith(one))
      ? `${refusal.message}.`
      : sentence(refusal);

  /** @param {Promise<unknown>} work */
  const settle = (work) =>
    work
      .catch((refusal) => {
        if (isClosed) notify(describe(refusal));
        else if (refusal.code === "banned" && name === opened && savedToken(opened)) refresh();
        else problem = describe(refusal);
      })
      .then(changed);

  /** @param {string} type @param {object} [fields] */
  async function ask(type, fields) {
    bot = await server.ask({ type, name: opened, token: savedToken(opened), ...fields }, "uploads");
    barred = "";
  }

  function refresh() {
    const token = savedToken(opened);
    if (!token) return;
    ask("get_uploads")
      .catch((refusal) => {
        // What the server last said of the bot may no longer be true.
        [bot, barred] = [null, describe(refusal)];
        if (refusal.code !== "unknown_player") return;
        keepUnsure(opened, token);
        saveToken(opened);
      })
      .then(changed);
  }

  /** @param {number} [version] */
  function use(version) {
    problem = "";
    settle(ask("use_upload", { version }));
  }

  function submit() {
    if (sent !== null) return;
    [problem, wasOffline] = ["", !state.online];
    if (wasOffline) changed();
    else settle(open().finally(() => showProgress(null)));
  }

  /** @param {number | null} share */
  function showProgress(share) {
    sent = share;
    changed();
  }

  /** With no file, only open the bot of that name. */
  async function open() {
    const given = token.trim();
    if (file) {
      showProgress(0);
      await sendFile(file, name, given, showProgress);
      file = null;
    } else if (given) {
      await server.ask({ type: "get_uploads", name, token: given }, "uploads");
      saveToken(name, given);
    } else if (!savedToken(name)) throw { message: "Choose a file, or give the bot's token" };
    // The author may have moved on meanwhile, perhaps to a game.
    if (isClosed) notify(`${name.trim()} is uploaded.`);
    else if (name === opened) refresh();
    else location.hash = addressOf(["upload", name.trim()]);
  }

  function dropZone() {
    const onchange = (/** @type {any} */ { target }) => {
      if (target.files[0]) take(target.files[0]);
      target.value = "";
    };
    const invitation = bot ? "Drop a new version here" : "Drop your bot here";
    return h(
      "label.drop",
      {},
      h("input.unseen", { type: "file", onchange }),
      h("b", {}, file?.name ?? `${invitation}, or choose its file`),
      sent === null ? h("small", {}, WHAT) : h("progress", { value: sent }),
    );
  }

  const trouble = () => h("p.problem", { role: "alert" }, wasOffline ? AWAY : problem || barred);

  function form() {
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      submit();
    };
    /** @param {string} label @param {object} props @param {(text: string) => unknown} set */
    const field = (label, props, set) =>
      h("label.field", {}, label, h("input", { ...VERBATIM, ...props, oninput: typed(set) }));
    const links = ownBots().map((one) =>
      h("li", {}, h("a", { href: addressOf(["upload", one.name]) }, h("bdi", {}, one.name))),
    );
    return h(
      "div.stack.narrow",
      {},
      h(
        "section.card",
        {},
        h("h1", {}, "Upload a bot"),
        note("The server tries it, and then plays it on the ladder while you are away."),
        h(
          "form",
          { onsubmit },
          dropZone(),
          field("The bot's name", { value: name, required: true, maxlength: 64 }, (text) => {
            name = text;
          }),
          field(
            "Its token, if it has one",
            { value: token, type: "password", maxlength: 256 },
            (text) => {
              token = text;
            },
          ),
          note(TOKENS),
          trouble(),
          h("button.primary.large", {}, file ? "Upload" : "Open"),
        ),
      ),
      links.length > 0 && card("Your bots", signOutButton(), h("ul.rows", {}, links)),
    );
  }

  /** @param {Messages["uploads"]} own */
  function page(own) {
    const detail = "It finishes any game or pair first. Its versions and results stay.";
    const withdraw = () => confirmThat("Withdraw this bot?", detail, "Withdraw", use);
    const [latest] = own.versions;
    return h(
      "div.profile",
      {},
      h(
        "section.card.summary",
        {},
        h("h1", {}, h("bdi", {}, own.name)),
        h("p", { role: "status" }, describeStatus(own)),
        latest?.verdict === "refused" &&
          h("p.problem", {}, `Version ${latest.version} is refused: ${latest.summary}`),
        dropZone(),
        trouble(),
        h(
          "div.actions",
          {},
          h("a.button", { href: addressOf(["player", own.name]) }, "Rating"),
          button("Copy token", () => copy(savedToken(opened) ?? "", "The token")),
          own.playing !== null && button("Withdraw", withdraw),
          signOutButton(),
        ),
      ),
      versions(own, use),
      games(own),
    );
  }

  function view() {
    if (state.online && !state.takesUploads) return deadEnd("This server takes no uploads.");
    if (bot) return page(bot);
    return savedToken(opened) && !problem && !barred ? h("h1.unseen", {}, opened) : form();
  }

  function connected() {
    wasOffline = false;
    if (sent !== null) [sent, problem] = [null, "The connection was lost. Send the file again."];
    refresh();
  }

  function close() {
    isClosed = true;
    clearInterval(timer);
  }

  return { title: () => opened || "Upload", view, connected, close };
}

/** @param {Messages["uploads"]} bot */
function describeStatus({ playing, versions: [latest], resting, is_hosting, move_ms, bank_ms }) {
  const clock = `${move_ms.toLocaleString("en")} ms a move and a bank of ${bank_ms / 1000} s`;
  return [
    latest?.verdict === "waiting" && `Version ${latest.version} is waiting for its verdict.`,
    playing === null && "No version is playing.",
    playing !== null && !resting && is_hosting && `Version ${playing} is playing, with ${clock}.`,
    resting &&
      `It is resting, since ${resting}. It returns within an hour, or with any new version.`,
    !is_hosting && "The hosting process is away, so nothing plays until it is back.",
  ]
    .filter(Boolean)
    .join(" ");
}
