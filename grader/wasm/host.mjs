// What Python asks of its host, and calls through ctypes: see grader/worker/wasm/host.py.

import { overflowWatch } from "./overflow.mjs";

// Python looks for a signal after every 50 calls or turns of a loop. With small arrays that takes
// less than this, so the rest of a longer gap was spent in compiled code, or off the processor.
const LONGEST_GAP_MS = 3;

/** Adds them to Python's table of functions, and returns their addresses.
 * @param {Emscripten} python */
export function hostFunctions(python) {
  const neverSignalled = new Int32Array(new SharedArrayBuffer(4));

  /** @param {number} seconds */
  function sleep(seconds) {
    Atomics.wait(neverSignalled, 0, 0, 1000 * seconds);
  }

  /** Raises a signal after every so many seconds of looping in Python.
   * @param {number} signal @param {number} seconds */
  function tick(signal, seconds) {
    let [before, spent] = [performance.now(), 0];
    python.HEAPU8[python._Py_EMSCRIPTEN_SIGNAL_HANDLING] = 1;
    python.Py_EmscriptenSignalBuffer = {
      get 0() {
        const now = performance.now();
        spent += Math.min(now - before, LONGEST_GAP_MS);
        before = now;
        if (spent < 1000 * seconds) return 0;
        spent = 0;
        return signal;
      },
      set 0(_) {},
    };
  }

  /** @param {number} maxBytes @param {number} maxOpen */
  function limitFiles(maxBytes, maxOpen) {
    const { FS } = python;
    const write = FS.write;
    FS.MAX_OPEN_FDS = maxOpen;
    FS.write = (stream, heap, at, length, ...rest) => {
      const isTooLarge = FS.isFile(stream.node.mode) && stream.position + length > maxBytes;
      if (isTooLarge) throw new FS.ErrnoError(python.ERRNO_CODES.EFBIG);
      return write(stream, heap, at, length, ...rest);
    };
  }

  return {
    sleep: python.addFunction(sleep, "vd"),
    tick: python.addFunction(tick, "vid"),
    limitFiles: python.addFunction(limitFiles, "vii"),
    ...overflowWatch(python),
  };
}
