// Watches NumPy's compiled loops over 32-bit integers: see grader/worker/wasm/overflow.py.

/** In the order of `_ARITHMETIC`. Doubles are exact wherever the result fits.
 * @type {((a: number, b: number) => number)[]} */
const OPERATIONS = [
  (a, b) => a + b,
  (a, b) => a - b,
  (a, b) => a * b,
  (a, b) => a ** b,
  (a, b) => a * 2 ** b,
  (a) => a * a,
];

/** In the order of `_CAST_FROM`.
 * @type {((memory: DataView, at: number) => number)[]} */
const READERS = [
  (memory, at) => memory.getFloat64(at, true),
  (memory, at) => memory.getFloat32(at, true),
  (memory, at) => memory.getInt32(at + 4, true) * 2 ** 32 + memory.getUint32(at, true),
  (memory, at) => memory.getUint32(at + 4, true) * 2 ** 32 + memory.getUint32(at, true),
  (memory, at) => memory.getUint32(at, true),
];

/** @param {Emscripten} python */
export function overflowWatch(python) {
  let mayHaveOverflowed = false;
  let memory = new DataView(python.HEAPU8.buffer);
  const signed = (/** @type {number} */ at) => memory.getInt32(at >>> 0, true);
  const unsigned = (/** @type {number} */ at) => memory.getUint32(at >>> 0, true);

  /** From now on, `isSuspect` sees the arguments before each call of the function at `address`.
   * @param {number} address @param {string} result its type, as Emscripten writes that
   * @param {(...pointers: number[]) => boolean} isSuspect */
  function watch(address, result, isSuspect) {
    const original = python.wasmTable.get(address);
    /** @type {(...pointers: number[]) => unknown} */
    const watched = (...pointers) => {
      if (memory.buffer !== python.HEAPU8.buffer) memory = new DataView(python.HEAPU8.buffer);
      mayHaveOverflowed ||= isSuspect(...pointers);
      return original(...pointers);
    };
    const signature = result + "p".repeat(original.length);
    python.wasmTable.set(address, python.convertJsFunctionToWasm(watched, signature));
  }

  /** @param {number} address @param {number} operation @param {number} isSigned */
  function watchArithmetic(address, operation, isSigned) {
    const [exact, read] = [OPERATIONS[operation], isSigned ? signed : unsigned];
    const least = isSigned ? -(2 ** 31) : 0;
    const [second, last] = [4 * (exact.length - 1), 4 * exact.length];
    watch(address, "v", (operands, sizes, strides) => {
      const [a, b, out] = [0, second, last].map((at) => signed(operands + at));
      const [da, db, dout] = [0, second, last].map((at) => signed(strides + at));
      const isRunning = a + da === out && da === dout; // a reduction, or an accumulation
      for (let i = 0, size = signed(sizes), result = 0; i < size; i++) {
        result = exact(isRunning && i ? result : read(a + i * da), read(b + i * db));
        if (result < least || result >= least + 2 ** 32) return true;
      }
      return false;
    });
  }

  /** @param {number} address @param {number} source */
  function watchCast(address, source) {
    const read = READERS[source];
    watch(address, "i", (_, operands, sizes, strides) => {
      const [start, stride] = [unsigned(operands), signed(strides)];
      for (let i = 0, size = signed(sizes); i < size; i++) {
        if (Math.abs(read(memory, start + i * stride) + 0.5) > 2 ** 31) return true;
      }
      return false;
    });
  }

  /** @param {number} address */
  function watchUse(address) {
    watch(address, "v", () => true);
  }

  function takeOverflow() {
    const had = mayHaveOverflowed;
    mayHaveOverflowed = false;
    return Number(had);
  }

  return {
    watchArithmetic: python.addFunction(watchArithmetic, "viii"),
    watchCast: python.addFunction(watchCast, "vii"),
    watchUse: python.addFunction(watchUse, "vi"),
    takeOverflow: python.addFunction(takeOverflow, "i"),
  };
}
