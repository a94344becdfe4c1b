// Uploading a bot, and looking after it: `#/upload` for a new one, and `#/upload/NAME`.

/** @import {Messages, Version} from "../wire" */
import { signOutButton } from "../parts/belongings.js";
import { describeStatus, games, isInUse, versions } from "../parts/bot-history.js";
import { confirmThat } from "../parts/dialog.js";
import { takeDrops } from "../parts/dropping.js";
import { askForBotsToken, describeLeave, myBots } from "../parts/my-bots.js";
import { VERBATIM } from "../parts/name-form.js";
import { lookUpAccounts, ownAccount, ownBots, savedToken } from "../parts/own-account.js";
import { askForText } from "../parts/prompt.js";
import { asOwnerOf, sendFile, suggestName } from "../parts/uploading.js";
import { button, copy, deadEnd, note, typed } from "../parts/widgets.js";
import { addressOf } from "../shared/address.js";
import { h } from "../shared/view.js";
import { changed, notify, state } from "../state.js";
import { sentence } from "../words.js";

const REFRESH_MS = 1500;
const LONGEST_NOTE = 200;
const WHAT = "A Python file, a notebook, a Kaggle agent, a program, or a zip of several files.";
const FROZEN = "No upload or change of version is taken now. Only the operator can give more time.";
const AWAY = "The server is away. Try again in a moment.";

/** @param {import("../shared/address.js").Address} address @returns {import("../routes.js").Screen} */
export function upload({ path: [, opened = ""] }) {
  /** @type {Messages["uploads"] | null} */
  let bot = null;
  /** @type {File | null} */
  let file = null;
  /** @type {number | null} The share that has been sent. */
  let sent = null;
  /** @type {string | null} The bot's name, once it is typed. */
  let typedName = opened || null;
  let problem = "";
  /** Why the latest look at the bot was refused. It goes as soon as one succeeds. */
  let barred = "";
  let [wasOffline, isClosed] = [false, false];
  const timer = setInterval(() => state.online && !document.hidden && refresh(), REFRESH_MS);
  const ask = asOwnerOf(opened);

  const name = () => typedName ?? onlyBot() ?? (file ? suggestName(file.name, state.name) : "");

  /** @param {File} chosen */
  function take(chosen) {
    if (sent !== null) return;
    [file, problem] = [chosen, ""];
    if (bot) submit();
    changed();
  }
  const stopTaking = takeDrops(take);

  /** It may begin with a name or a file's, whose case must be kept. @param {Messages["error"]} refusal */
  const describe = (refusal) =>
    [name(), file?.name].some((one) => one && refusal.message.startsWith(one))
      ? `${refusal.message}.`
      : sentence(refusal);

  /** @param {Promise<unknown>} work */
  const settle = (work) =>
    work
      .catch((refusal) => {
        if (isClosed) notify(describe(refusal));
        // The page itself says these, for as long as they are true.
        else if (["banned", "frozen"].includes(refusal.code) && bot) refresh();
        else problem = describe(refusal);
      })
      .then(changed);

  /** @param {string} type @param {object} [fields] */
  async function update(type, fields) {
    bot = await ask({ type, ...fields }, "uploads");
    barred = "";
    changed();
  }

  function refresh() {
    if (!savedToken(opened)) return;
    update("get_uploads").catch((refusal) => {
      // What the server last said of the bot may no longer be true.
      [bot, barred] = [null, describe(refusal)];
      if (["unknown_player", "bad_token"].includes(refusal.code)) lookUpAccounts();
      changed();
    });
  }

  /** @param {number} [version] */
  function use(version) {
    problem = "";
    settle(update("use_upload", { version }));
  }

  /** @param {Version} one */
  function askForNote({ version, note: value }) {
    const about = "Say what is different about it, so that you know which to go back to.";
    const words = { title: `Version ${version}`, label: "Note", about, verb: "Save note" };
    askForText(words, { value, maxlength: LONGEST_NOTE }, (note) =>
      update("set_note", { version, note }),
    );
  }

  function submit() {
    if (sent !== null) return;
    [problem, wasOffline] = [file ? "" : "Choose the bot's file first.", !state.online];
    if (wasOffline || !file) changed();
    else settle(send(file, name().trim()).finally(() => showProgress(null)));
  }

  /** @param {number | null} share */
  function showProgress(share) {
    sent = share;
    changed();
  }

  /** @param {File} chosen @param {string} to */
  async function send(chosen, to) {
    showProgress(0);
    await sendFile(chosen, to, showProgress);
    file = null;
    // The author may have moved on meanwhile, perhaps to a game.
    if (isClosed) notify(`${to} is uploaded.`);
    else if (to === opened) refresh();
    else location.hash = addressOf(["upload", to]);
  }

  function dropZone() {
    const onchange = (/** @type {any} */ { target }) => {
      if (target.files[0]) take(target.files[0]);
      target.value = "";
    };
    const invitation = bot?.versions.length ? "Drop a new version here" : "Drop your bot here";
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
    const oninput = typed((text) => {
      typedName = text;
    });
    const input = h("input", {
      ...VERBATIM,
      value: name(),
      required: true,
      maxlength: 64,
      oninput,
    });
    return h(
      "div.stack.narrow",
      {},
      h(
        "section.card",
        {},
        h("h1", {}, "Upload a bot"),
        note("The server tries it, and then plays it on the ladder while you are away."),
        !ownBots().length && describeLeave(),
        h(
          "form",
          { onsubmit },
          dropZone(),
          h("label.field", {}, "The bot's name", input),
          button("I have a token", askForBotsToken, "link"),
          trouble(),
          h("button.primary.large", {}, "Upload"),
        ),
      ),
      ownBots().length > 0 && myBots(),
    );
  }

  /** @param {Messages["uploads"]} own */
  function page(own) {
    const detail = "It finishes any game or pair first. Its versions and results stay.";
    const withdraw = () => confirmThat("Withdraw this bot?", detail, "Withdraw", use);
    const [latest] = own.versions;
    const actions = (/** @type {Version} */ one) => [
      one.verdict === "accepted" &&
        !(own.is_frozen || isInUse(own, one)) &&
        button("Use", () => use(one.version)),
      button("Note", () => askForNote(one)),
    ];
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
        own.is_frozen ? note(FROZEN) : dropZone(),
        trouble(),
        file &&
          sent === null &&
          !own.is_frozen && [
            h("p.problem", {}, h("bdi", {}, file.name), " has not been uploaded."),
            button("Send it again", submit, "primary"),
          ],
        h(
          "div.actions",
          {},
          h("a.button", { href: addressOf(["player", own.name]) }, "Rating"),
          button("Copy token", () => copy(savedToken(opened) ?? "", "The token")),
          own.playing !== null && !own.is_frozen && button("Withdraw", withdraw),
          signOutButton(),
        ),
      ),
      versions(own, ask, actions),
      games(own, ask),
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
    stopTaking();
  }

  return { title: () => opened || "Upload", view, connected, close };
}

/** The account's bot, where it has one and may have no other. */
function onlyBot() {
  const account = ownAccount();
  return account?.bots.length === 1 && !account.may_add_bot ? account.bots[0] : null;
}
