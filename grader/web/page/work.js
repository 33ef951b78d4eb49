// The student's files and written answers. Whatever would be overwritten is set aside first.
// An item's name is "text:PATH", "data:PATH" or "answer:ID", as in grader/web/work.py.

import { site } from "./site.js";
import * as storage from "./storage.js";

/**
 * @typedef {{text: string, stub: string}} Item with the stub that it was begun from
 * @typedef {{name: string, text: string, why: string, time: number}} Version
 */

const stubs = new Map(site.modules.map((each) => [`text:${each.name}.py`, each.stub]));
/** The items as this tab shows them. @type {Map<string, Item>} */
const items = new Map();
/** @type {((name: string, isTyped: boolean) => void)[]} */
const listeners = [];

/** @param {string} name */
export const stubOf = (name) => stubs.get(name) ?? "";
/** @param {string} name */
export const textOf = (name) => items.get(name)?.text ?? stubOf(name);
/** @param {string} name */
export const isBegun = (name) => textOf(name) !== stubOf(name);
/** @param {string} name */
export const labelOf = (name) => name.replace(/^(text|data):/, "").replace(":", " to ");
export const names = () => [...new Set([...stubs.keys(), ...items.keys()])];
/** Half a character, which a paste may leave, would be no text for Python. */
export const everything = () =>
  Object.fromEntries(names().map((name) => [name, textOf(name).replace(/\p{Cs}/gu, "\ufffd")]));
/** The modules that were begun from another release's stub. */
export const outdated = () =>
  [...stubs].filter(([name, stub]) => (items.get(name)?.stub ?? stub) !== stub).map(([it]) => it);

/** @param {(name: string, isTyped: boolean) => void} listener */
export const onChange = (listener) => listeners.push(listener);

/**
 * @param {string} name
 * @param {string} text
 */
export function type(name, text) {
  const theirs = storage.read(`work/${name}`)?.text;
  if (theirs !== undefined && theirs !== items.get(name)?.text && theirs !== text) {
    setAside(name, theirs, "written in another tab");
  }
  put(name, { text, stub: items.get(name)?.stub ?? stubOf(name) }, true);
}

/**
 * @param {string} name
 * @param {string} text
 * @param {string} why
 */
export function replace(name, text, why) {
  // A file is either text or data, and the one would hide the other.
  const twin = name.replace(/^(text|data):/, (kind) => (kind === "text:" ? "data:" : "text:"));
  if (text !== stubOf(name) && twin !== name && items.has(twin)) replace(twin, stubOf(twin), why);
  take(name);
  if (text === textOf(name)) return;
  if (isBegun(name)) setAside(name, textOf(name), why);
  put(name, { text, stub: stubOf(name) }, false);
}

/**
 * Keeps the work as it is, and stops saying that its stub has changed.
 * @param {string} name
 */
export function acceptStub(name) {
  take(name);
  if (items.has(name)) put(name, { text: textOf(name), stub: stubOf(name) }, false);
}

/** @returns {[string, Version][]} the newest first, each with its key */
export const versions = () =>
  storage
    .keys("version/")
    .reverse()
    .map((key) => [key, storage.read(key)]);

/**
 * @param {string} name
 * @param {string} text
 * @param {string} why
 */
export function setAside(name, text, why) {
  if (versions().some(([, each]) => each.name === name && each.text === text)) return;
  const time = Date.now();
  storage.write(`version/${time}-${Math.random()}`, { name, text, why, time });
}

/**
 * An untouched stub is not stored, so it follows the site's releases.
 * @param {string} name
 * @param {Item} item
 * @param {boolean} isTyped
 */
function put(name, item, isTyped) {
  const isStub = item.text === stubOf(name);
  if (isStub) items.delete(name);
  else items.set(name, item);
  storage.write(`work/${name}`, isStub ? undefined : item);
  for (const each of listeners) each(name, isTyped);
}

/**
 * Follows what is stored.
 * @param {string} name
 */
function take(name) {
  const before = textOf(name);
  const [item, rival] = [storage.read(`work/${name}`), storage.rival(`work/${name}`)];
  if (typeof rival?.text === "string") setAside(name, rival.text, "written in another tab");
  if (typeof item?.text === "string") items.set(name, item);
  else if (items.delete(name)) setAside(name, before, "before another tab started afresh");
  if (textOf(name) !== before) for (const each of listeners) each(name, false);
}

function takeAll() {
  // If the browser's data was cleared, this tab has the only copy.
  if (storage.wasCleared()) for (const [name, item] of items) storage.write(`work/${name}`, item);
  const stored = storage.keys("work/").map((key) => key.slice("work/".length));
  for (const name of new Set([...stored, ...items.keys()])) take(name);
}

takeAll();
addEventListener("focus", takeAll); // a tab that the browser had put to sleep heard nothing
addEventListener("storage", takeAll);
