// The way in to the operator's screen, whose code nobody else's browser loads.

/** @import {Screen} from "../routes.js" */
import { SECRET } from "../parts/name-form.js";
import { accountOf } from "../parts/own-account.js";
import { askForText } from "../parts/prompt.js";
import { button, note } from "../parts/widgets.js";
import { h } from "../shared/view.js";
import { changed } from "../state.js";
import { operator } from "../storage.js";

const WHERE =
  "It is DROPFOUR_OPERATOR_TOKEN, or the file operator-token in the server's data folder. " +
  "Only this tab keeps it.";

/** @param {import("../shared/address.js").Address} address @returns {Screen} */
export function operatorGate({ path: [, name = ""] }) {
  /** @type {{view: Screen["view"], close: () => void} | null} */
  let desk = null;
  let [isClosed, hasFailed] = [false, false];

  async function load() {
    const module = await import("../operator/desk.js").catch(() => null);
    hasFailed = !module;
    desk?.close();
    if (module && !isClosed) desk = module.desk(name);
    changed();
  }

  function askForToken() {
    const words = { title: "Operator", label: "The operator's token", about: WHERE, verb: "Open" };
    askForText(words, SECRET, async (text) => {
      const token = text.trim();
      const account = await accountOf(token).catch(() => null);
      if (!account?.is_operator) throw { message: "that is not the operator's token" };
      operator.keep({ token });
      await load();
    });
  }

  function view() {
    if (!operator.recall()) {
      const about = note("This screen is for whoever runs the server.");
      const enter = button("Give the operator's token", askForToken, "primary");
      return h("section.card.narrow.centred", {}, h("h1", {}, "Operator"), about, enter);
    }
    return desk?.view() ?? note(hasFailed ? "It did not load. Reload the page." : "Looking…");
  }

  function close() {
    isClosed = true;
    desk?.close();
  }

  if (operator.recall()) load();
  return { title: () => "Operator", view, close, follows: ["get_events"] };
}
