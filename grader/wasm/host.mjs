// What Python asks of its host, and calls through ctypes: see grader/worker/wasm/host.py.

// Python looks for a signal after every 50 calls or turns of a loop. With small arrays that takes
// less than this, so the rest of a longer gap was spent in compiled code, or off the processor.
const LONGEST_GAP_MS = 3;

/** In the order of `_LOOPS` in numbers.py. Doubles are exact wherever the result fits.
 * @type {((a: number, b: number) => number)[]} */
const OPERATIONS = [
  (a, b) => a + b,
  (a, b) => a - b,
  (a, b) => a * b,
  (a, b) => a ** b,
  (a, b) => a * 2 ** b,
  (a) => a * a,
];

/** Adds them to Python's table of functions, and returns their addresses.
 * @param {Emscripten} python */
export function hostFunctions(python) {
  const nobody = new Int32Array(new SharedArrayBuffer(4));
  let hasOverflowed = false;

  /** @param {number} seconds */
  function sleep(seconds) {
    Atomics.wait(nobody, 0, 0, 1000 * seconds);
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

  /** Makes one of NumPy's loops over 32-bit integers note a result that does not fit.
   * @param {number} address @param {number} operation */
  function watchLoop(address, operation) {
    const [loop, exact] = [python.wasmTable.get(address), OPERATIONS[operation]];
    /** @type {(...pointers: number[]) => void} */
    const watched = (operands, sizes, strides, data) => {
      const heap = python.HEAP32;
      const word = (/** @type {number} */ at) => heap[at >>> 2];
      const [a, b, out] = [0, 4, 4 * exact.length].map((at) => word(operands + at));
      const [da, db, dout] = [0, 4, 4 * exact.length].map((at) => word(strides + at));
      const isRunning = a + da === out && da === dout; // a reduction, or an accumulation
      for (let i = 0, last = word(a); i < word(sizes) && !hasOverflowed; i++) {
        last = exact(isRunning ? last : word(a + i * da), word(b + i * db));
        hasOverflowed = Math.abs(last + 0.5) > 2 ** 31;
      }
      loop(operands, sizes, strides, data);
    };
    python.wasmTable.set(address, python.convertJsFunctionToWasm(watched, "vpppp"));
  }

  /** @param {number} mostBytes @param {number} mostOpen */
  function limitFiles(mostBytes, mostOpen) {
    const { FS } = python;
    const write = FS.write;
    FS.MAX_OPEN_FDS = mostOpen;
    FS.write = (stream, heap, at, length, ...rest) => {
      const isTooLarge = FS.isFile(stream.node.mode) && stream.position + length > mostBytes;
      if (isTooLarge) throw new FS.ErrnoError(python.ERRNO_CODES.EFBIG);
      return write(stream, heap, at, length, ...rest);
    };
  }

  function takeOverflow() {
    const had = hasOverflowed;
    hasOverflowed = false;
    return Number(had);
  }

  return {
    sleep: python.addFunction(sleep, "vd"),
    tick: python.addFunction(tick, "vid"),
    limitFiles: python.addFunction(limitFiles, "vii"),
    watchLoop: python.addFunction(watchLoop, "vii"),
    takeOverflow: python.addFunction(takeOverflow, "i"),
  };
}
