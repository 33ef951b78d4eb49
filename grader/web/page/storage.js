// The browser's storage, with one key for each thing, so that two tabs seldom write the same.
// localStorage writes at once, so closing the tab loses nothing, and no worker can reach it.

import { site } from "./site.js";

const FORMAT = 1;
const PREFIX = `sgdkit/${site.course}/`;

/** What could not be stored. It lasts as long as this tab. @type {Map<string, any>} */
const unsaved = new Map();
/** What was stored when each of those began to wait, as JSON. @type {Map<string, string>} */
const superseded = new Map();
/** @typedef {"refused" | "full" | "newer" | null} Trouble */
/** @type {(trouble: Trouble) => void} */
let report = () => {};

/** @param {string} key */
function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @returns {any}
 */
export function read(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  const entry = stored(key);
  return entry?.format === FORMAT ? entry.value : undefined;
}

/**
 * Undefined removes the key.
 * @param {string} key
 * @param {unknown} value
 */
export function write(key, value) {
  if (!unsaved.has(key)) superseded.set(key, JSON.stringify(stored(key)));
  unsaved.delete(key); // so that it goes to the end of the queue
  unsaved.set(key, value);
  report(flush());
}

/**
 * In order, and no further than the first failure: a text is set aside before it is replaced.
 * @returns {Trouble}
 */
function flush() {
  for (const [key, value] of [...unsaved]) {
    if (stored(key)?.format > FORMAT) return "newer";
    try {
      if (value === undefined) localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, JSON.stringify({ format: FORMAT, value }));
      unsaved.delete(key);
    } catch (error) {
      return /** @type {Error} */ (error).name === "QuotaExceededError" ? "full" : "refused";
    }
  }
  return null;
}

/**
 * At once, since that may make room for what is waiting.
 * @param {string} key
 */
export function discard(key) {
  unsaved.delete(key);
  try {
    localStorage.removeItem(PREFIX + key);
  } catch {
    // Then it was never stored.
  }
  report(flush());
}

/** @param {string} start */
export function keys(start) {
  const found = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX)) found.add(key.slice(PREFIX.length));
    }
  } catch {
    // Writing fails too, and that is reported.
  }
  return [...found].filter((key) => key.startsWith(start) && read(key) !== undefined).sort();
}

export const hasUnsaved = (start = "") => [...unsaved.keys()].some((key) => key.startsWith(start));

/**
 * The value that another tab wrote, if this tab has one of its own waiting.
 * @param {string} key
 */
export function rival(key) {
  const entry = unsaved.has(key) ? stored(key) : null;
  return JSON.stringify(entry) === superseded.get(key) ? undefined : entry?.value;
}

/** Whether the browser's data was cleared since the last call. */
export function wasCleared() {
  const isGone = read("opened") === undefined;
  if (isGone) write("opened", true);
  return isGone;
}

/** @param {(trouble: Trouble) => void} listener */
export function onTrouble(listener) {
  report = listener;
  write("opened", true); // so that a refusal is known before there is work to lose
}
