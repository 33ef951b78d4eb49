// The experiments in the lessons: a prediction, a run on the student's code, and then settings.

import { all, one } from "./dom.js";
import { Player } from "./player.js";
import * as python from "./python.js";
import { settingsIn, startSliders } from "./sliders.js";
import * as storage from "./storage.js";
import * as work from "./work.js";

const OLD = "Your code has changed since.";
const PAUSE_MS = 150; // in sliding, before a run

export const EXPERIMENTS = "next-experiment"; // in an address, where it can be no exercise's name

/** @param {string} module */
export const experimentToRun = (module) =>
  all(`[data-page="${module}"] .experiment`).find(
    (it) => !storage.read(`drawn/${it.dataset.name}`),
  );

export const startExperiments = () => all(".experiment").forEach(start);

/** @param {HTMLElement} card */
function start(card) {
  const [name, player, form] = [card.dataset.name, new Player(card), one(".settings", card)];
  const choices = all("[name=choice]", card);
  const stored = choices[storage.read(`prediction/${name}`)];
  if (stored) stored.checked = true;
  let [running, timer] = [new AbortController(), 0];

  /** @param {boolean} isBusy */
  function showBusy(isBusy, state = isBusy ? "Running…" : "") {
    card.ariaBusy = `${isBusy}`;
    one(".stop", card).hidden = !isBusy;
    one(".state", card).textContent = state;
  }

  async function run() {
    running.abort();
    running = new AbortController();
    showBusy(true);
    const { settings, isUsual } = settingsIn(form);
    if (!isUsual) one(".reset", card).hidden = false;
    const place = choices.findIndex((each) => each.checked);
    const choice = place < 0 ? null : place;
    if (choice !== null) storage.write(`prediction/${name}`, choice);
    const job = { kind: "experiment", name, settings, choice, work: work.everything() };
    // The figure stays, since a refused setting is mostly a number that is still being typed.
    const result = await python
      .run(job, { signal: running.signal })
      .catch(({ message }) => showBusy(false, message.replace(/^--/, "")));
    if (!result) return;
    showBusy(false, result.figure ? "Drawn." : "Not drawn.");
    one(".finding", card).innerHTML = result.html;
    player.show(result.figure);
    if (!result.figure) return;
    storage.write(`drawn/${name}`, true);
    dispatchEvent(new Event("drawn"));
    form.hidden = false;
    for (const each of all(".skip", card)) each.hidden = true;
    // The question was about the usual settings.
    const outcome = isUsual && result.prediction;
    if (outcome) Object.assign(one(".outcome", card), { textContent: outcome, hidden: false });
    for (const each of choices) each.required = false;
  }

  one(".predict", card).onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  one(".stop", card).onclick = () => {
    running.abort();
    showBusy(false, "Stopped.");
    one(".primary", card).focus();
  };
  work.onChange((changed) => {
    const isOld = card.ariaBusy === "false" && !changed.startsWith("answer:");
    if (isOld && one(".state", card).textContent !== OLD) showBusy(false, OLD);
  });
  startSliders(form, () => {
    clearTimeout(timer);
    timer = setTimeout(run, PAUSE_MS);
  });
}
