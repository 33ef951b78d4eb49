// What the page has to tell the student: a line at the top, or a dialog.

import { button, make, one } from "./dom.js";

/** @type {Map<string, HTMLElement>} */
const shown = new Map();

/**
 * A later notice on the same topic replaces this one.
 * @param {string} topic
 * @param {string} text
 * @param {Record<string, () => unknown>} actions
 */
export function notify(topic, text, actions = { Close: () => dismiss(topic) }) {
  if (shown.get(topic)?.firstChild?.textContent === text) return;
  dismiss(topic);
  const buttons = Object.entries(actions).map(([label, action]) => button(label, action));
  const line = make("p", {}, make("span", {}, text), ...buttons);
  shown.set(topic, line);
  one("#notices").append(line);
}

/** @param {string} topic */
export function dismiss(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

export const RELOAD = { Reload: () => location.reload() };

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));
/** @type {Promise<unknown>} */
let closed = Promise.resolve();

export const closeDialog = () => dialog.close();

/**
 * Gives the label that was chosen. The last one is the usual choice.
 * @param {string} title
 * @param {(Node | string)[]} body
 * @returns {Promise<string>}
 */
export function ask(title, body, labels = ["Close"]) {
  const answer = closed.then(() => {
    const buttons = labels.map((value) => make("button", { value }, value));
    Object.assign(buttons.at(-1) ?? {}, { className: "primary", autofocus: true });
    one("h2", dialog).textContent = title;
    one("#dialog-body").replaceChildren(...body);
    one("form > .buttons", dialog).replaceChildren(...buttons);
    dialog.returnValue = "";
    dialog.showModal();
    return new Promise((resolve) => {
      dialog.onclose = () => resolve(dialog.returnValue);
    });
  });
  closed = answer;
  return answer;
}
