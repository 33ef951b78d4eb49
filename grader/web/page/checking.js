// Checks the exercise in hand, then the rest of its module, then all else that is begun.

import { all, one } from "./dom.js";
import * as editor from "./editor.js";
import { EXPERIMENTS, experimentToRun } from "./experiments.js";
import { showHints } from "./hints.js";
import { exercises, note, points, standingOf } from "./progress.js";
import * as python from "./python.js";
import { addressOf, site } from "./site.js";
import * as work from "./work.js";

const PAUSE_MS = 400; // in typing, before a check

/**
 * @typedef {import("./site.js").Exercise} Exercise
 * @typedef {object} Verdict
 * @property {string} status
 * @property {number} share of the points
 * @property {string} cause
 * @property {string} html
 * @property {{path: string, line: number} | null} place
 */

/** @type {Map<string, Verdict>} */
const verdicts = new Map();
/** The exercises whose verdicts are on the work as it is now. @type {Set<string>} */
const current = new Set();
/** @type {Exercise | undefined} */
let inHand;
let [round, timer, shownHtml, isAfresh] = [new AbortController(), 0, "", false];

/** @param {Exercise} exercise */
export function takeInHand(exercise) {
  if (exercise === inHand) return;
  inHand = exercise;
  show();
  if (!current.has(exercise.id)) checkAfter(0);
}

export const exerciseInHand = () => inHand;

export function watchWork() {
  work.onChange((name) => {
    if (name.startsWith("answer:")) return;
    current.clear();
    checkAfter(PAUSE_MS);
  });
  addEventListener("drawn", show);
  one("#check").onclick = () => {
    python.forgetStopped();
    current.clear();
    isAfresh = true;
    one("#announced").textContent = "";
    checkAfter(0);
  };
}

/** @param {number} pause */
function checkAfter(pause) {
  round.abort();
  round = new AbortController();
  clearTimeout(timer);
  timer = setTimeout(checkAll, pause, round.signal);
  one("#verdict").ariaBusy = "true";
}

/** @param {AbortSignal} signal */
async function checkAll(signal) {
  const files = work.everything();
  const begun = work.names().filter((name) => name.startsWith("text:") && work.isBegun(name));
  const code = begun.map(work.textOf).join("\n");
  const own = site.modules.find((each) => inHand && each.exercises.includes(inHand));
  const wanted = [...(inHand ? [inHand] : []), ...(own?.exercises ?? [])];
  for (const module of site.modules) {
    // An answer counts in whichever file it stands.
    const isNamed = module.exercises.some(({ name }) => code.includes(name));
    if (isNamed || work.isBegun(`text:${module.name}.py`)) wanted.push(...module.exercises);
    else for (const { id } of module.exercises) note(id, { status: "not_started", share: 0 });
  }
  for (const { id } of wanted) {
    while (!current.has(id) && !signal.aborted) {
      const job = { kind: "check", exercise: id, work: files, afresh: isAfresh };
      /** @type {Verdict | null} */
      const verdict = await python
        .run(job, { signal, givesWay: true })
        .catch(({ message }) => ({ ...standingOf(id), cause: message, html: "", place: null }));
      if (!verdict || signal.aborted) continue;
      isAfresh = false;
      verdicts.set(id, verdict);
      current.add(id);
      note(id, verdict);
      show();
      if (python.hasFailedToStart) return;
    }
  }
}

function show() {
  if (!inHand) return;
  const { id, name, points: most } = inHand;
  const [verdict, isCurrent] = [verdicts.get(id), current.has(id)];
  const status = verdict?.html ? verdict.status : "";
  const score = most && verdict ? `, ${points(verdict.share * most)} of ${most} points` : "";
  const state = status ? status.replace("_", " ") + score : verdict ? "not checked" : "checking…";
  Object.assign(one("#headline"), { textContent: `${name}: ${state}`, className: status });
  one("#verdict").ariaBusy = `${!isCurrent}`;
  // The same verdict again must not close what the student has unfolded.
  if (!verdict?.html) one("#account").textContent = verdict?.cause ?? "";
  else if (verdict.html !== shownHtml) one("#account").innerHTML = verdict.html;
  shownHtml = verdict?.html ?? "";
  const said = `${name}: ${state}. ${verdict?.cause ?? ""}`;
  if (isCurrent && one("#announced").textContent !== said) one("#announced").textContent = said;
  queueMicrotask(() =>
    editor.markLine(isCurrent ? (verdict?.place ?? null) : null, verdict?.cause),
  );
  for (const each of all("#exercises a")) {
    each.ariaCurrent = each.dataset.exercise === id ? "true" : null;
  }
  showHints(id, status !== "passed");
  showNext(inHand, status === "passed");
}

/**
 * @param {Exercise} exercise
 * @param {boolean} hasPassed
 */
function showNext(exercise, hasPassed) {
  const place = exercises.indexOf(exercise);
  const open = [...exercises.slice(place), ...exercises.slice(0, place)].filter(
    (each) => standingOf(each.id).status !== "passed",
  );
  const next = open.find((each) => each.points) ?? open[0];
  const [module] = exercise.id.split(".");
  const link = Object.assign(one("#next"), { hidden: !hasPassed });
  if (!open.some(({ id }) => id.startsWith(`${module}.`)) && experimentToRun(module)) {
    Object.assign(link, { href: `#${module}/${EXPERIMENTS}`, textContent: "Next: an experiment" });
  } else if (next) {
    Object.assign(link, { href: addressOf(next), textContent: `Next: ${next.name}` });
  } else link.hidden = true;
}
