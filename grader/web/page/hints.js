// An exercise's hints, one more on each request.

import { all, one } from "./dom.js";
import * as storage from "./storage.js";

/**
 * @param {string} id
 * @param {boolean} isNeeded
 */
export function showHints(id, isNeeded) {
  const count = storage.read(`hints/${id}`) ?? 0;
  let left = 0;
  for (const list of all("[data-hints]")) {
    list.hidden = list.dataset.hints !== id || !count || !isNeeded;
    if (list.dataset.hints !== id) continue;
    for (const [place, hint] of all("li", list).entries()) hint.hidden = place >= count;
    left = list.children.length - count;
  }
  const button = one("#hint");
  button.hidden = !isNeeded || (!count && left <= 0);
  button.textContent = left > 0 ? (count ? "Next hint" : "Hint") : "No more hints";
  button.ariaDisabled = `${left <= 0}`; // a disabled button would drop the keyboard's focus
  button.onclick = () => {
    if (left > 0) storage.write(`hints/${id}`, count + 1);
    showHints(id, isNeeded);
    one("#verdict").scrollTop = 0;
  };
}
