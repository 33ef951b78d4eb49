// How each exercise stands, in the header, the lessons' dots and the buttons above the editor.

import { all, one } from "./dom.js";
import { site } from "./site.js";
import * as storage from "./storage.js";

/** @type {Map<string, {status: string, share: number}>} */
const standings = new Map();
export const exercises = site.modules.flatMap((each) => each.exercises);

/** @param {string} id */
export function standingOf(id) {
  return standings.get(id) ?? storage.read(`verdict/${id}`) ?? { status: "not_started", share: 0 };
}

/**
 * @param {string} id
 * @param {{status: string, share: number}} verdict
 */
export function note(id, { status, share }) {
  const before = standingOf(id);
  standings.set(id, { status, share });
  if (before.status === status && before.share === share) return;
  storage.write(`verdict/${id}`, { status, share });
  showProgress();
}

/** @param {number} value */
export const points = (value) => Math.round(100 * value) / 100;

export function showProgress() {
  for (const each of all("[data-exercise]")) {
    each.dataset.status = standingOf(each.dataset.exercise ?? "").status;
  }
  const most = exercises.reduce((sum, each) => sum + each.points, 0);
  const score = exercises.reduce((sum, each) => sum + each.points * standingOf(each.id).share, 0);
  one("#score").textContent = `${points(score)} of ${points(most)} points`;
}
