// One Python, in a Web Worker. Its first message has the files, and each later one a job.

const SIGPROF = 27;
const BUSY_EVERY_MS = 300;
const scope = /** @type {any} */ (globalThis);

/** @type {(job: string) => string} */
let doJob;
let [memoryBefore, mostMemory] = [0, Infinity]; // in bytes, of the run that is under way
let isSpent = false; // a run took half of its limit, and memory is never given back
let [polls, nextSignal] = [0, Infinity];

// Refusing to grow makes Python raise MemoryError, before the browser would end the whole tab.
const grow = WebAssembly.Memory.prototype.grow;
WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
  const wanted = this.buffer.byteLength + pages * 2 ** 16;
  if (wanted > mostMemory) throw new RangeError("The limit on memory is reached.");
  isSpent ||= wanted > (memoryBefore + mostMemory) / 2;
  return grow.call(this, pages);
};

// Python polls this for a signal. Its handler reports the line that an answer has reached.
const signals = {
  get 0() {
    if (++polls % 32 || performance.now() < nextSignal) return 0;
    nextSignal = performance.now() + BUSY_EVERY_MS;
    return SIGPROF;
  },
  set 0(_) {},
};

/** @param {Record<string, Blob>} files */
async function start(files) {
  /** @param {string | URL} address */
  scope.fetch = async (address) => new Response(files[`${address}`.split("/").at(-1) ?? ""]);
  /** @param {string} name */
  const imported = (name) => import(URL.createObjectURL(files[name]));
  const python = await (await imported("pyodide.mjs")).loadPyodide({
    indexURL: `${location.origin}/`,
    createPyodideModule: (await imported("pyodide.asm.mjs")).default,
    env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", PYTHONPATH: "/kit" },
    jsglobals: {},
  });
  for (const [name, extractDir] of [
    ["libraries.zip", python.runPython("import site; site.getsitepackages()[0]")],
    ["course.zip", "/kit"],
  ]) {
    python.unpackArchive(await files[name].arrayBuffer(), "zip", { extractDir });
  }
  python.runPython("import importlib; importlib.invalidate_caches()");
  doJob = python.pyimport("grader.web.starting").start({
    packages: () => new scope.FileReaderSync().readAsArrayBuffer(files["packages.zip"]),
    /** @type {(key: string, seconds: number, megabytes: number) => void} */
    begin(key, seconds, megabytes) {
      memoryBefore = python._module.HEAP8.length;
      mostMemory = memoryBefore + megabytes * 2 ** 20;
      nextSignal = performance.now() + BUSY_EVERY_MS;
      postMessage({ begun: { key, seconds } });
    },
    /** @param {string} report */
    report: (report) => postMessage({ report }),
    end() {
      [mostMemory, nextSignal] = [Infinity, Infinity];
      postMessage({ ended: true });
    },
  });
  python.setInterruptBuffer(signals);
}

self.onmessage = async ({ data }) => {
  try {
    if (doJob) return postMessage({ result: doJob(data), isSpent });
    await start(data);
    postMessage({ result: "{}", isSpent });
  } catch (error) {
    postMessage({ error: `${error}` });
  }
};
