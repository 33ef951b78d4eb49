// The editor, which shows one file of the work at a time.

import { indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { one } from "./dom.js";
import * as work from "./work.js";

const view = new EditorView({ parent: one("#editor") });
/** With each file's cursor and history. @type {Map<string, EditorState>} */
const states = new Map();
let onMove = () => {};
export let path = "";

/** @param {string} selector */
const pressing = (selector) => () => {
  one(selector).click();
  return true;
};

const extensions = [
  keymap.of([
    { key: "Mod-Enter", run: pressing("#check") },
    { key: "Mod-s", run: pressing("#check") },
    { key: "Shift-Enter", run: pressing("#execute") },
  ]),
  basicSetup,
  keymap.of([indentWithTab]),
  python(),
  indentUnit.of("    "),
  syntaxHighlighting(classHighlighter),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Your code", "aria-describedby": "leaving" }),
  EditorView.updateListener.of(({ docChanged, selectionSet, state, transactions }) => {
    const isRemote = transactions.some((each) => each.annotation(Transaction.remote));
    if (docChanged && !isRemote) work.type(`text:${path}`, state.doc.toString());
    if (docChanged || selectionSet) onMove();
  }),
];

/** @param {string} file */
export function open(file) {
  if (file === path) return;
  states.set(path, view.state);
  path = file;
  const doc = work.textOf(`text:${path}`);
  view.setState(states.get(path) ?? EditorState.create({ doc, extensions }));
  follow();
  view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main, { y: "center" }) });
}

/** Takes over a text that came from elsewhere. What is the same stays, and the cursor with it. */
function follow() {
  const [old, text] = [view.state.doc.toString(), work.textOf(`text:${path}`)];
  if (old === text) return;
  let [from, kept] = [0, 0];
  while (from < old.length && old[from] === text[from]) from++;
  const most = Math.min(old.length, text.length) - from;
  while (kept < most && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  const changes = { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
  view.dispatch({ changes, annotations: Transaction.remote.of(true) });
}
work.onChange((name, isTyped) => name === `text:${path}` && !isTyped && follow());

const definitions = () => [...view.state.doc.toString().matchAll(/^(?:def|class) +(\w+)/gm)];

/** The names that are defined at the cursor and above it, the nearest first. */
export function namesAbove() {
  const above = definitions().filter(({ index }) => index <= view.state.selection.main.from);
  return above.map((each) => each[1]).reverse();
}

/**
 * Shows a definition, with the cursor where there is something left to write.
 * @param {string} name
 */
export function goTo(name) {
  const found = definitions();
  const place = found.map((each) => each[1]).lastIndexOf(name);
  if (place < 0) return;
  const start = found[place].index;
  const body = view.state.sliceDoc(start, found[place + 1]?.index);
  const gap = /raise NotImplementedError.*/.exec(body);
  const anchor = start + (gap?.index ?? 0);
  view.dispatch({
    selection: { anchor, head: anchor + (gap?.[0].length ?? 0) },
    effects: EditorView.scrollIntoView(start, { y: "start", yMargin: 12 }),
  });
}

/**
 * @param {{path: string, line: number} | null} place
 * @param {string} message
 */
export function markLine(place, message = "") {
  const { doc } = view.state;
  const lines = place?.path === path && place.line <= doc.lines ? [doc.line(place.line)] : [];
  const marks = lines.map(({ from, to, text }) => ({
    from: from + text.length - text.trimStart().length,
    to,
    message,
    severity: /** @type {const} */ ("error"),
  }));
  view.dispatch(setDiagnostics(view.state, marks));
}

export const focus = () => view.focus();

/** @param {() => void} listener */
export function onCursor(listener) {
  onMove = listener;
}
