// Runs jobs in Python, one after another. A spare Python takes over after a loop or a crash.

import { one } from "./dom.js";
import { fetchPython } from "./fetching.js";
import { Interpreter } from "./interpreter.js";
import { dismiss, notify, RELOAD } from "./notices.js";

const SLOW_SECONDS = 1.5; // from then on, the page says that the code is still running
const MAX_STOPPED = 60; // since they all go with every job

/** The runs that ended a Python. The next is told, so that it does not repeat them. */
const stopped = new Map();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;
// A run that nobody waits for may take as long as a new Python does. On a slow device, a fixed time
// would end one Python after another over a right answer.
let secondsToStart = 0;
/** @type {Promise<Record<string, Blob>> | undefined} */
let files;
/** @type {Interpreter | undefined} */
let current;
/** @type {Interpreter | undefined} */
let spare;
export let hasFailedToStart = false;

/** @param {string} text */
function say(text) {
  one("#python").textContent = text;
}

async function ready() {
  if (current?.isUsable) return current;
  try {
    files ??= fetchPython((share) => say(`Loading Python, ${Math.floor(100 * share)}%`));
    const blobs = await files;
    say("Starting Python…");
    const isFirst = !current;
    [current, spare] = [spare ?? new Interpreter(blobs), undefined];
    const { why, error, seconds = 0 } = await current.started;
    if (why) throw new Error(error ?? "it took too long");
    secondsToStart = seconds;
    if (!isFirst) spare = new Interpreter(blobs);
    hasFailedToStart = false;
    dismiss("python");
    return current;
  } catch (error) {
    hasFailedToStart = true;
    files = undefined;
    const cause = /** @type {Error} */ (error).message.trim().split("\n").at(-1);
    notify("python", `Python could not be started: ${cause}. Your work is not affected.`, RELOAD);
    throw new Error("Python could not be started.");
  } finally {
    say("");
  }
}

export const forgetStopped = () => stopped.clear();

/**
 * Gives the result of a job of grader/web/jobs.py, or null if it was given up.
 * @param {Record<string, unknown>} job
 * @param {{signal?: AbortSignal, givesWay?: boolean}} options a slow job may give way to others
 * @returns {Promise<any>}
 */
export function run(job, { signal, givesWay = false } = {}) {
  /** @param {number} seconds */
  function isUnwanted(seconds) {
    if (seconds < SLOW_SECONDS) return false;
    say(`Your code has run for ${Math.round(seconds)} s…`);
    return seconds >= secondsToStart && (signal?.aborted || (givesWay && waiting > 0));
  }
  waiting++;
  const done = queue.then(async () => {
    waiting--;
    for (const key of [...stopped.keys()].slice(0, -MAX_STOPPED)) stopped.delete(key);
    while (!signal?.aborted) {
      const python = await ready();
      if (signal?.aborted) break;
      const message = JSON.stringify({ ...job, stopped: Object.fromEntries(stopped) });
      const { result, why, run, error } = await python.send(message, isUnwanted);
      say("");
      // The first spare starts only now, so that it does not hold up the first verdict.
      if (python.isUsable && files) spare ??= new Interpreter(await files);
      if (why === "cancelled" || (result && signal?.aborted)) break;
      if (result?.refusal) throw new Error(result.refusal);
      if (result) return result;
      if (!run || stopped.has(run.key)) {
        console.error(error);
        throw new Error(
          `Python stopped: ${error?.trim().split("\n").at(-1) ?? "it took too long"}`,
        );
      }
      stopped.set(run.key, { why, reports: run.reports });
    }
    return null;
  });
  queue = done.catch(() => {});
  return done;
}
