// Which lesson, file and exercise are shown. An address is #MODULE or #MODULE/EXERCISE.

import { exerciseInHand, takeInHand } from "./checking.js";
import { all, make, one } from "./dom.js";
import * as editor from "./editor.js";
import { EXPERIMENTS, experimentToRun } from "./experiments.js";
import { showProgress, standingOf } from "./progress.js";
import { addressOf, moduleIn, site } from "./site.js";
import * as storage from "./storage.js";
import * as work from "./work.js";

const narrow = matchMedia("(max-width: 75rem)");
/** How far each lesson has been read. @type {Map<string, number>} */
const scrolled = new Map();
let page = "";

export function startNavigation() {
  for (const each of all(".views button")) each.onclick = () => showView(each.dataset.view ?? "");
  narrow.onchange = () => showView("both");
  showView("both");
  one("#skip").onclick = showCode;
  one("#file").onchange = () => openFile(one("#file").value);
  work.onChange((_, isTyped) => isTyped || listFiles());
  editor.onCursor(() => {
    const own = moduleIn(editor.path)?.exercises ?? [];
    const above = editor.namesAbove().map((name) => own.find((each) => each.name === name));
    const exercise = above.find(Boolean);
    if (exercise) takeInHand(exercise);
  });
  addEventListener("hashchange", () => go(location.hash));
  addEventListener("click", (event) => {
    const address = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
    if (!address?.startsWith("#") || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [module, target] = address.slice(1).split("/");
    if (target === EXPERIMENTS) return showExperiment(module);
    if (address !== location.hash) history.pushState(null, "", address);
    go(address);
    if (address.includes("/")) showCode();
    else if (narrow.matches) showView("lesson");
  });
  const counted = site.modules.find((each) => each.exercises.some(({ points }) => points));
  const first = `#${(counted ?? site.modules[0]).name}`;
  const stored = storage.read(`place/${site.assignment}`);
  [location.hash, stored ?? "", first].some(go);
  if (!editor.path) openFile(`${first.slice(1)}.py`);
}

/** @param {string} address */
function go(address) {
  // Unlike decodeURIComponent, this takes any address.
  const [name, exercise] = `${new URLSearchParams(`a=${address.slice(1)}`).get("a")}`.split("/");
  if (!all("article").some((each) => each.dataset.page === name)) return false;
  if (name !== page) {
    scrolled.set(page, one("#reading").scrollTop);
    page = name;
    for (const each of all("article")) each.hidden = each.dataset.page !== name;
    one("#reading").scrollTop = scrolled.get(name) ?? 0;
    for (const each of all("nav a")) {
      each.ariaCurrent = each.getAttribute("href") === `#${name}` ? "page" : null;
    }
    one("nav [aria-current]").scrollIntoView({ block: "nearest", inline: "nearest" });
    storage.write(`place/${site.assignment}`, `#${name}`);
  }
  if (moduleIn(`${name}.py`)) openFile(`${name}.py`, exercise);
  return true;
}

/**
 * @param {string} path
 * @param {string} [wanted] an exercise's name
 */
function openFile(path, wanted) {
  const isNew = path !== editor.path;
  editor.open(path);
  listFiles();
  const own = moduleIn(path)?.exercises;
  if (!own || !(isNew || wanted)) return;
  if (isNew) {
    const links = own.map((each) => {
      const link = make("a", { className: "button", href: addressOf(each) }, each.name);
      link.dataset.exercise = each.id;
      link.ariaCurrent = each === exerciseInHand() ? "true" : null;
      return link;
    });
    one("#exercises").replaceChildren(...links);
    showProgress();
  }
  const exercise =
    own.find((each) => each.name === wanted) ??
    own.find((each) => standingOf(each.id).status !== "passed") ??
    own[0];
  // The top of a new file holds the rules for all its exercises.
  if (wanted || work.isBegun(`text:${path}`)) editor.goTo(exercise.name);
  takeInHand(exercise);
}

function listFiles() {
  const paths = work.names().flatMap((name) => (name.startsWith("text:") ? name.slice(5) : []));
  const options = [...new Set([...paths, editor.path])].map((path) => make("option", {}, path));
  one("#file").replaceChildren(...options);
  one("#file").value = editor.path;
}

/** @param {string} module */
function showExperiment(module) {
  go(`#${module}`);
  if (document.body.dataset.view === "code") showView("both");
  const card = experimentToRun(module);
  card?.scrollIntoView();
  if (card) one("input, button", card).focus({ preventScroll: true });
}

function showCode() {
  if (document.body.dataset.view === "lesson") showView(narrow.matches ? "code" : "both");
  editor.focus();
}

/** @param {string} wanted */
function showView(wanted) {
  const view = wanted === "both" && narrow.matches ? "lesson" : wanted;
  document.body.dataset.view = view;
  for (const each of all(".views button")) each.ariaPressed = `${each.dataset.view === view}`;
}
