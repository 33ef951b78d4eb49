// An experiment's settings. A slider and the number beside it follow each other.

import { all } from "./dom.js";

const STEPS = 100;

/**
 * @param {HTMLElement} form
 * @param {() => void} onChange
 */
export function startSliders(form, onChange) {
  const placers = all("[type=range]", form).map(couple);
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = ({ target }) => /** @type {HTMLInputElement} */ (target).value && onChange();
  form.onreset = () =>
    setTimeout(() => {
      for (const place of placers) place();
      onChange();
    });
}

/** @param {HTMLElement} form */
export function settingsIn(form) {
  const fields = all("[name]", form);
  const values = fields.map((it) => [it.name, it.type === "checkbox" ? `${it.checked}` : it.value]);
  const isUsual = fields.every(
    (it) => it.value === (it.defaultValue || it.value) && it.checked === it.defaultChecked,
  );
  return { settings: Object.fromEntries(values), isUsual };
}

/**
 * Gives the function that moves the slider to the number.
 * @param {HTMLInputElement} slider
 */
function couple(slider) {
  const number = /** @type {HTMLInputElement} */ (slider.nextElementSibling);
  const [isLog, isWhole] = ["log" in slider.dataset, slider.dataset.kind === "int"];
  const [scaled, unscaled] = isLog ? [Math.log, Math.exp] : [Number, Number];
  const [low, high] = [slider.dataset.low, slider.dataset.high].map((it) => scaled(Number(it)));
  const steps = isWhole && !isLog ? Math.min(high - low, STEPS) || 1 : STEPS;
  const place = () => {
    const share = (scaled(number.valueAsNumber) - low) / (high - low) || 0;
    slider.valueAsNumber = steps * Math.min(Math.max(share, 0), 1);
    slider.ariaValueText = number.value;
  };
  slider.max = `${steps}`;
  slider.oninput = () => {
    const value = unscaled(low + ((high - low) * slider.valueAsNumber) / steps);
    number.value = `${isWhole ? Math.round(value) : Number(value.toPrecision(isLog ? 2 : 3))}`;
    slider.ariaValueText = number.value;
  };
  number.oninput = place;
  place();
  return place;
}
