// A panel's axes, as scales and marks of Observable Plot.

import { axisX, axisY } from "@observablehq/plot";

/** @typedef {import("./figure.js").Panel} Panel */

/**
 * @param {import("./figure.js").Axis} axis
 * @returns {import("@observablehq/plot").ScaleOptions}
 */
export const scale = ({ log, limits }) => ({
  type: log ? "log" : "linear",
  domain: limits ?? undefined,
  inset: limits ? 0 : 8,
});

/**
 * @param {Panel} panel
 * @param {"x" | "y"} name
 * @param {number} room for so many ticks
 */
export function ruler(panel, name, room) {
  const { label, log, limits, ticks, names } = panel[name];
  /** @type {import("@observablehq/plot").AxisOptions & import("@observablehq/plot").TextOptions} */
  const options = {
    label,
    labelAnchor: "center",
    labelArrow: "none",
    ticks: ticks ?? (log ? powers(limits ?? extent(panel, name), room) : Math.round(room)),
    text: ticks && names ? (it) => names[ticks.indexOf(it)] : short,
    clip: false,
  };
  return name === "x" ? axisX(options) : axisY(options);
}

/**
 * @param {Panel} panel
 * @param {"x" | "y"} name
 */
export function extent(panel, name) {
  /** @type {(number | null)[]} */
  const values = panel.marks.flatMap((mark) =>
    mark.axis === name ? mark.at : (mark[name] ?? [mark.low ?? [], mark.high ?? []].flat()),
  );
  const shown = values.filter((each) => each !== null).sort((a, b) => a - b);
  return [shown[0] ?? 1, shown.at(-1) ?? 10];
}

/**
 * Ticks at powers of ten, and at their doubles and fives if there is room.
 * @param {number[]} ends
 * @param {number} room
 */
function powers([low, high], room) {
  const [first, decades] = [Math.floor(Math.log10(low)), Math.log10(high) - Math.log10(low)];
  const factors = decades < 0.7 ? [1, 2, 3, 4, 5, 6, 8] : 3 * decades <= room + 1 ? [1, 2, 5] : [1];
  const stride = Math.ceil(decades / room) || 1;
  const ticks = Array.from({ length: Math.ceil(decades) + 2 }, (_, place) => first + place)
    .filter((power) => power % stride === 0)
    .flatMap((power) => factors.map((factor) => Number(`${factor}e${power}`)))
    .filter((tick) => low <= tick && tick <= high);
  return ticks.length > 1 ? ticks : [low, high].map((each) => Number(each.toPrecision(3)));
}

/** @param {number} value */
const short = (value) =>
  value && (Math.abs(value) >= 1e6 || Math.abs(value) < 1e-4)
    ? Number(value.toPrecision(3)).toExponential()
    : value.toLocaleString("en", { maximumSignificantDigits: 6 });
