// Each kind of mark of grader/course/figures.py, as marks of Observable Plot.

import { areaY, dot, geo, line, rect, ruleX, ruleY } from "@observablehq/plot";

/**
 * @typedef {{kind: string, colour: string, label: string} & Record<string, any>} Mark
 * @typedef {import("@observablehq/plot").Markish} Drawn
 */

/** @type {Record<string, string>} */
const DASHES = { dashed: "6 3", dotted: "1.5 3", dashdot: "7 3 1.5 3" };

/** @param {(number | null)[]} numbers */
const withGaps = (numbers) => numbers.map((each) => each ?? Number.NaN);

/**
 * @param {Mark} mark
 * @param {number} step how far a path that is played has come
 * @returns {Drawn}
 */
export function drawn(mark, step = Infinity) {
  const colour = `var(--${mark.colour})`;
  const [x, y] = [withGaps(mark.x ?? []), withGaps(mark.y ?? [])];
  switch (mark.kind) {
    case "line": {
      const points = x.map((each, place) => [each, y[place]]);
      const shown = mark.played ? points.slice(0, step + 1) : points;
      const strokeWidth = Math.max(mark.width, step < Infinity && mark.played ? 1.3 : 0);
      const look = { strokeWidth, strokeDasharray: DASHES[mark.dash] };
      return [
        mark.played ? line(points, { stroke: "none" }) : null, // keeps the axes still
        line(shown, { ...look, stroke: colour, strokeLinecap: "butt" }),
        mark.dots ? dot(shown, { fill: colour, r: 2.3 }) : null,
        mark.played && step < Infinity
          ? dot(shown.slice(-1), { fill: colour, stroke: "var(--paper)", r: 5.5 })
          : null,
      ];
    }
    case "points": {
      const symbol = mark.shape;
      const r = mark.size * (mark.shape === "star" ? 0.4 : 0.6);
      return dot(x, { x, y, symbol, r, fill: colour, stroke: "var(--paper)", strokeWidth: 0.4 });
    }
    case "bars": {
      const [x1, x2] = [-0.5, 0.5].map((side) => x.map((each) => each + side * mark.width));
      return rect(x, { x1, x2, y1: mark.base ?? 0, y2: y, fill: colour, fillOpacity: 0.6 });
    }
    case "band": {
      const [y1, y2] = [withGaps(mark.low), withGaps(mark.high)];
      return areaY(x, { x, y1, y2, fill: colour, fillOpacity: 0.25 });
    }
    case "rule": {
      const look = { stroke: colour, strokeWidth: 1.2, strokeDasharray: DASHES.dashed };
      return (mark.axis === "x" ? ruleX : ruleY)([mark.at], look);
    }
    case "contours": {
      const curves = { type: "MultiLineString", coordinates: mark.curves };
      return geo([curves], { stroke: colour, strokeWidth: 0.7, strokeOpacity: 0.6 });
    }
    case "region": {
      const fill = mark.hatch ? `url(#${mark.hatch}-${mark.colour})` : colour;
      const area = { type: "MultiPolygon", coordinates: mark.polygons };
      return geo([area], { fill, fillOpacity: mark.hatch ? 0.8 : 0.25 });
    }
    default:
      return pixels(mark, colour);
  }
}

/**
 * @param {Mark} image
 * @param {string} colour
 */
function pixels({ rows, limit }, colour) {
  /** @type {[number, number, number][]} */
  const cells = rows.flatMap((/** @type {number[]} */ row, /** @type {number} */ down) =>
    row.map((value, across) => [across, -down, value / limit]),
  );
  return rect(cells, {
    x1: ([x]) => x,
    x2: ([x]) => x + 1,
    y1: ([, y]) => y,
    y2: ([, y]) => y - 1,
    fill: { value: ([, , share]) => (share < 0 ? "var(--red)" : colour), scale: null },
    fillOpacity: { value: ([, , share]) => Math.min(Math.abs(share), 1), scale: null },
    shapeRendering: "crispEdges",
  });
}

/**
 * A mark of the same look within the square from 0 to 1, for the legend.
 * @param {Mark} mark
 */
export function sample(mark) {
  const square = [0, 1, 1, 0, 0].map((x, corner) => [x, corner === 2 || corner === 3 ? 1 : 0]);
  /** @type {Record<string, object>} */
  const shapes = {
    line: { x: [0, 0.5, 1], y: [0.5, 0.5, 0.5], width: Math.max(mark.width, 1.5) },
    points: { x: [0.5], y: [0.5], size: Math.max(mark.size, 6) },
    bars: { x: [0.5], y: [1], width: 1, base: 0 },
    band: { x: [0, 1], low: [0, 0], high: [1, 1] },
    rule: { axis: "y", at: 0.5 },
  };
  return drawn({ ...mark, ...(shapes[mark.kind] ?? { kind: "region", polygons: [[square]] }) });
}
