// Shows an experiment's figure, and plays its paths step by step.

import { one } from "./dom.js";
import { drawFigure, stepsIn } from "./figure.js";

const SINGLE_STEPS = 120; // beyond these, playing takes ever longer strides

export class Player {
  /** @type {import("./figure.js").Figure | null} */
  figure = null;
  /** @type {(step: number) => void} */
  drawStep = () => {};
  timer = 0;
  width = 0;

  /** @param {HTMLElement} card */
  constructor(card) {
    const slider = one(".player input", card);
    this.place = one(".figure", card);
    this.bar = one(".player", card);
    this.slider = slider;
    slider.oninput = () => this.pauseAt(slider.valueAsNumber);
    one(".step", this.bar).onclick = () => this.pauseAt(this.next());
    one(".play", this.bar).onclick = () =>
      this.timer ? this.pauseAt(slider.valueAsNumber) : this.play();
    new ResizeObserver(() => this.width !== this.place.clientWidth && this.draw()).observe(card);
  }

  /** @param {import("./figure.js").Figure | null} figure */
  show(figure) {
    const steps = figure ? stepsIn(figure) : 0;
    this.figure = figure;
    this.bar.hidden = !steps;
    this.slider.max = `${steps}`;
    this.drawStep = () => {};
    this.pauseAt(steps);
    this.draw();
  }

  draw() {
    this.width = this.place.clientWidth;
    this.place.replaceChildren();
    if (!this.figure || !this.width) return;
    this.drawStep = drawFigure(this.figure, this.place, this.slider.valueAsNumber);
  }

  /** After the last step comes the start. */
  next(stride = 1) {
    const [step, last] = [this.slider.valueAsNumber, Number(this.slider.max)];
    return step === last ? 0 : Math.min(step + stride, last);
  }

  /** Slowly at first, where a path moves most. */
  play() {
    const last = Number(this.slider.max);
    const frame = () => {
      const step = this.next(1 + Math.floor(this.slider.valueAsNumber / SINGLE_STEPS));
      if (step === last) return this.pauseAt(last);
      this.goTo(step);
      this.timer = setTimeout(frame, Math.max(30, 500 / Math.sqrt(1 + 2 * step)));
    };
    one(".play", this.bar).textContent = "Pause";
    frame();
  }

  /** @param {number} step */
  pauseAt(step) {
    clearTimeout(this.timer);
    this.timer = 0;
    one(".play", this.bar).textContent = "Play";
    this.goTo(step);
  }

  /** @param {number} step */
  goTo(step) {
    this.slider.valueAsNumber = step;
    one("span", this.bar).textContent = `step ${step} of ${this.slider.max}`;
    this.drawStep(step);
  }
}
