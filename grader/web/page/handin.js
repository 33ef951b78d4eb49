// Downloading the work as handin.zip, and loading a zip or a file.

import { download, make, one } from "./dom.js";
import { ask } from "./notices.js";
import * as python from "./python.js";
import * as work from "./work.js";

const MAX_MB = 20;

export function startHandIn() {
  one("#download").onclick = () => whileBusy("#download", "Packing…", "Nothing was packed", pack);
  const chooser = one("#chosen-file");
  one("#load").onclick = () => chooser.click();
  chooser.onchange = () => {
    const [file] = chooser.files ?? [];
    if (file) whileBusy("#load", "Loading…", "Nothing was loaded", () => load(file));
    chooser.value = "";
  };
}

/**
 * @param {string} selector of the button
 * @param {string} label
 * @param {string} failure
 * @param {() => Promise<void>} action
 */
async function whileBusy(selector, label, failure, action) {
  const button = one(selector);
  if (button.ariaDisabled) return;
  const usual = button.textContent;
  Object.assign(button, { textContent: label, ariaDisabled: "true" });
  await action().catch(({ message }) => void ask(failure, [make("p", {}, message)]));
  Object.assign(button, { textContent: usual, ariaDisabled: null });
}

async function pack() {
  let [files, packed] = [{}, { content: "", html: "" }];
  // What is typed while it is packed belongs in it too.
  while (JSON.stringify(files) !== JSON.stringify(work.everything())) {
    files = work.everything();
    packed = await python.run({ kind: "pack", work: files });
  }
  const bytes = Uint8Array.from(atob(packed.content), (each) => each.charCodeAt(0));
  download("handin.zip", bytes);
  ask("handin.zip is downloaded", [make("div", { innerHTML: packed.html })]);
}

/** @param {File} file */
async function load(file) {
  if (file.size > MAX_MB * 2 ** 20) throw new Error(`${file.name} is larger than ${MAX_MB} MB.`);
  const letters = Array.from(new Uint8Array(await file.arrayBuffer()), (each) =>
    String.fromCharCode(each),
  );
  const job = { kind: "load", name: file.name, content: btoa(letters.join("")) };
  /** @type {Record<string, string>} */
  const loaded = (await python.run(job)).work;
  let changed = Object.keys(loaded).filter(
    (name) => loaded[name].trim() !== work.textOf(name).trim(),
  );
  const clashes = changed.filter(work.isBegun);
  if (clashes.length) {
    const body = [
      make("p", {}, `${file.name} differs from your work here, which may be newer: `),
      make("ul", {}, ...clashes.map((name) => make("li", {}, work.labelOf(name)))),
      make("p", {}, "Whichever you choose, the other is kept under Versions."),
    ];
    const choice = await ask("Replace your work?", body, ["Cancel", "Replace", "Keep mine"]);
    if (choice === "Keep mine") {
      for (const name of clashes) work.setAside(name, loaded[name], `as in ${file.name}`);
      changed = changed.filter((name) => !clashes.includes(name));
      if (!changed.length) return;
    } else if (choice !== "Replace") return;
  }
  for (const name of changed) work.replace(name, loaded[name], `before loading ${file.name}`);
  const text = changed.map(work.labelOf).join(", ") || "Your work here was the same already";
  ask(`Loaded ${file.name}`, [make("p", {}, `${text}.`)]);
}
