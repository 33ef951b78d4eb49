// The texts that were set aside, and the way back to a stub or on to a new release's.

import { button, download, make, one } from "./dom.js";
import * as editor from "./editor.js";
import { ask, closeDialog, dismiss, notify } from "./notices.js";
import * as storage from "./storage.js";
import * as work from "./work.js";

export function startVersions() {
  one("#versions").onclick = () => showVersions(`text:${editor.path}`);
  for (const name of work.outdated()) {
    const text = `This release has a new stub for ${work.labelOf(name)}. Yours is as you left it.`;
    notify(name, text, {
      "See the new stub": () => showVersions(name, true),
      Close() {
        work.acceptStub(name);
        dismiss(name);
      },
    });
  }
}

/** @param {string} name */
function showVersions(name, showsStub = false) {
  const [label, stub] = [work.labelOf(name), work.stubOf(name)];
  const save = button("Download", () => download(label, work.textOf(name)));
  /** @type {(name: string, text: string, label: string) => HTMLElement} */
  const restoring = (name, text, label) =>
    button(label, () => {
      work.replace(name, text, `before "${label}"`);
      dismiss(name);
      closeDialog();
    });
  const afresh = restoring(name, stub, stub ? "Start afresh" : "Remove");
  const earlier = work.versions().map(([key, { name, text, why, time }]) => {
    const title = `${work.labelOf(name)}, ${new Date(time).toLocaleString()}, ${why}`;
    const forget = button("Delete", () => {
      storage.discard(key);
      shown.remove();
    });
    const shown = entry(title, text, restoring(name, text, "Restore"), forget);
    return shown;
  });
  ask("Versions", [
    make("p", {}, "Whenever your work is replaced, the text that was there is kept here."),
    entry(`${label}, as it is now`, work.textOf(name), save, ...(stub ? [] : [afresh])),
    stub && Object.assign(entry(`${label}, as handed out`, stub, afresh), { open: showsStub }),
    ...earlier,
  ]);
}

/**
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement[]} buttons
 */
function entry(title, text, ...buttons) {
  const shown = make("pre", { className: "panel", tabIndex: 0 }, text);
  const actions = make("p", { className: "buttons" }, ...buttons);
  return make("details", {}, make("summary", {}, title), shown, actions);
}
