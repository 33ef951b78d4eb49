// The page's side of one worker: gives it one message at a time, and watches the clock.

const TICK_MS = 250;
const PATIENCE_SECONDS = 120; // for all that is not the student's code

/**
 * @typedef {{key: string, seconds: number, reports: unknown[]}} Run of the student's code
 * @typedef {object} Ending
 * @property {any} [result]
 * @property {"time" | "crash" | "cancelled"} [why] there is no result
 * @property {Run} [run] that was under way then
 * @property {string} [error]
 * @property {number} [seconds] since the message was sent, or the last run began or ended
 */

export class Interpreter {
  isUsable = true;

  /** @param {Record<string, Blob>} files */
  constructor(files) {
    this.worker = new Worker(URL.createObjectURL(files["worker.js"]), { type: "module" });
    this.started = this.send(files, () => false);
  }

  /**
   * @param {unknown} message
   * @param {(seconds: number) => boolean} isUnwanted asked while the student's code runs
   * @returns {Promise<Ending>}
   */
  send(message, isUnwanted) {
    return new Promise((resolve) => {
      /** @type {Run | undefined} */
      let run;
      // Ticks are counted, and not the time, which goes on while a laptop sleeps.
      let seconds = 0;
      const clock = setInterval(() => {
        seconds += TICK_MS / 1000;
        if (seconds > (run?.seconds ?? PATIENCE_SECONDS)) finish({ why: "time", run });
        else if (run && isUnwanted(seconds)) finish({ why: "cancelled" });
      }, TICK_MS);
      /** @param {Ending} ending */
      const finish = (ending, isSpent = true) => {
        clearInterval(clock);
        this.worker.onmessage = this.worker.onerror = null;
        if (isSpent) this.worker.terminate();
        this.isUsable = !isSpent;
        resolve({ ...ending, seconds });
      };
      this.worker.onerror = ({ message }) => finish({ why: "crash", run, error: message });
      this.worker.onmessage = ({ data }) => {
        if (data.result) finish({ result: JSON.parse(data.result) }, data.isSpent);
        else if (data.error) finish({ why: "crash", run, error: data.error });
        else if (data.report) run?.reports.push(JSON.parse(data.report));
        else [run, seconds] = [data.begun && { ...data.begun, reports: [] }, 0];
      };
      this.worker.postMessage(message);
    });
  }
}
