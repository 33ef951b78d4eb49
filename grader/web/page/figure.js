// Lays a figure's panels out for the width that there is.

import { frame, plot } from "@observablehq/plot";
import { extent, ruler, scale } from "./axes.js";
import { make } from "./dom.js";
import { drawn, sample } from "./marks.js";

/**
 * @typedef {object} Axis
 * @property {string} label
 * @property {boolean} log
 * @property {[number, number] | null} limits
 * @property {number[] | null} ticks
 * @property {string[] | null} names
 * @typedef {import("./marks.js").Mark} Mark
 * @typedef {{title: string, x: Axis, y: Axis, square: boolean, marks: Mark[]}} Panel
 * @typedef {{title: string, rows: Panel[][]}} Figure
 */

const NARROWEST = { chart: 250, image: 90 };
const MARGINS = { marginLeft: 56, marginRight: 14, marginTop: 8, marginBottom: 38 };

/** @param {Figure} figure */
const marksIn = (figure) => figure.rows.flat().flatMap((panel) => panel.marks);
/** @param {Panel} panel */
const isImage = (panel) => panel.marks.some((mark) => mark.kind === "image");

/** @param {Figure} figure */
export const stepsIn = (figure) =>
  Math.max(0, ...marksIn(figure).map((mark) => (mark.played ? mark.x.length - 1 : 0)));

/**
 * Gives the function that draws another step.
 * @param {Figure} figure
 * @param {HTMLElement} place
 * @param {number} step
 */
export function drawFigure(figure, place, step) {
  const [room, last] = [place.clientWidth - 1, stepsIn(figure)]; // it may be rounded up
  /** @type {((step: number) => void)[]} */
  const moving = [];
  for (const row of figure.rows) {
    const fitting = Math.floor(room / NARROWEST[row.every(isImage) ? "image" : "chart"]) || 1;
    const columns = Math.ceil(row.length / Math.ceil(row.length / fitting));
    const panels = row.map((panel, place) => {
      const isLeftOver = place === row.length - 1 && place % columns === 0 && !isImage(panel);
      const width = Math.floor(room / (isLeftOver ? 1 : columns));
      const holder = make("div");
      /** @param {number} step */
      const draw = (step) =>
        holder.replaceChildren(drawPanel(panel, width, step < last ? step : Infinity));
      draw(step);
      if (panel.marks.some((mark) => mark.played)) moving.push(draw);
      const shown = make("figure", {}, make("figcaption", {}, panel.title), holder);
      shown.style.width = `${width}px`;
      return shown;
    });
    place.append(make("div", { className: "panels" }, ...panels));
  }
  place.append(legend(figure));
  return (/** @type {number} */ step) => {
    for (const draw of moving) draw(step);
  };
}

/**
 * @param {Panel} panel
 * @param {number} room
 * @param {number} step
 */
function drawPanel(panel, room, step) {
  const ariaLabel = `${panel.title}: ${panel.y.label} against ${panel.x.label}`;
  if (isImage(panel)) {
    const marks = [...panel.marks.map((mark) => drawn(mark)), frame({ stroke: "var(--line)" })];
    const size = Math.min(room, 300);
    return plot({ width: size, height: size, margin: 4, axis: null, marks, ariaLabel });
  }
  const width = panel.square ? Math.min(room, 380) : room;
  const height = panel.square ? width - 24 : Math.min(width - 24, 320);
  const base = panel.y.log ? (panel.y.limits?.[0] ?? extent(panel, "y")[0] / 2) : 0;
  return plot({
    width,
    height,
    ...MARGINS,
    ariaLabel,
    clip: "frame",
    x: scale(panel.x),
    y: scale(panel.y),
    marks: [
      ruler(panel, "x", width / 75),
      ruler(panel, "y", height / 50),
      ...panel.marks.map((mark) => drawn({ ...mark, base }, step)),
      frame({ stroke: "var(--faint)", strokeOpacity: 0.6, clip: false }),
    ],
  });
}

/** @param {Figure} figure */
function legend(figure) {
  const labelled = marksIn(figure).filter(
    (mark, place, marks) =>
      mark.label && marks.findIndex((it) => it.label === mark.label) === place,
  );
  const [x, y] = [{ domain: [0, 1] }, { domain: [0, 1] }];
  const entries = labelled.map((mark) => {
    const options = { width: 28, height: 16, margin: 1, axis: null, x, y };
    return make("span", {}, plot({ ...options, marks: [sample(mark)] }), mark.label);
  });
  return make("p", { className: "legend" }, ...entries);
}
