// Runs Python from an image in the current folder, or makes that image's memory.
//
// Pyodide's loader is left out, and with it the bridge to JavaScript. The compiled modules are
// loaded before Python starts, and so lie at the same addresses each time. That is why a copy of
// the memory can hold NumPy.

/// <reference path="./globals.d.ts" />

import { hostFunctions } from "./host.mjs";
// @ts-expect-error: it lies beside this file only in an image
import createModule from "./pyodide.asm.mjs";

const SEGMENTATION_FAULT = 139;
const STACK_OVERFLOW = 140;
const RTLD_NOW = 2;
let isServing = false; // from then on, what Python prints is the answer's, and is dropped
const { stdin, stdout, stderr, permissions } = Deno;

/** @param {typeof stdout} stream @param {Uint8Array} bytes */
function writeAll(stream, bytes) {
  for (let done = 0; done < bytes.length; ) done += stream.writeSync(bytes.subarray(done));
  return bytes.length;
}

/** @param {unknown} text */
function complain(text) {
  if (!isServing) writeAll(stderr, new TextEncoder().encode(`${text}\n`));
}

/** @param {Emscripten} python @param {string} name @param {[string, number][]} sizes */
function unpack({ FS }, name, sizes) {
  const all = Deno.readFileSync(name);
  let start = 0;
  for (const [path, size] of sizes) {
    if (path.endsWith("/")) FS.mkdirTree(path);
    else FS.createDataFile(path, null, all.subarray(start, start + size), true, false, true);
    start += size;
  }
}

/** The file /dev/judge reads this process's input, and writes its output.
 * @param {Emscripten} python */
function connect({ FS }) {
  /** @type {(move: (bytes: Uint8Array) => number) => Transfer} */
  const by = (move) => (_, heap, at, length) => move(new Uint8Array(heap.buffer, at, length));
  const device = FS.makedev(99, 0);
  FS.registerDevice(device, {
    read: by((bytes) => stdin.readSync(bytes) ?? 0),
    write: by((bytes) => writeAll(stdout, bytes)),
  });
  FS.mkdev("/dev/judge", device);
}

/** @param {Emscripten} python */
function restore(python) {
  const file = Deno.openSync("memory");
  const { size } = file.statSync();
  if (size > python.HEAPU8.length) python.growMemory(size);
  const heap = python.HEAPU8.subarray(0, size);
  for (let done = 0; done < size; ) done += file.readSync(heap.subarray(done)) ?? size;
  file.close();
}

/** @param {Emscripten} python @param {string} code */
function run(python, code) {
  if (python.ccall("PyRun_SimpleString", "number", ["string"], [code])) throw { status: 1 };
}

async function main() {
  const image = JSON.parse(Deno.readTextFileSync("image.json"));
  const binary = new WebAssembly.Module(Deno.readFileSync("pyodide.asm.wasm"));
  // Emscripten would take Deno for Node, and the storages need no permission.
  for (const name of ["process", "caches", "localStorage"]) Reflect.deleteProperty(self, name);
  /** @type {Emscripten} */
  const python = await createModule({
    API: { config: {}, runtimeEnv: {} },
    noInitialRun: true,
    noExitRuntime: true,
    stdin: () => null,
    print: complain,
    printErr: complain,
    preRun: [(/** @type {Emscripten} */ { ENV }) => Object.assign(ENV, image.environment)],
    /** @type {(imports: WebAssembly.Imports, done: (...made: object[]) => void) => void} */
    instantiateWasm(imports, done) {
      Object.assign(imports.env, { Jsv_GetError_import: () => null, JsvError_Check: () => 0 });
      done(new WebAssembly.Instance(binary, imports), binary);
    },
  });
  unpack(python, "libraries", image.libraries);
  connect(python);
  for (const [path] of image.libraries) {
    if (path.endsWith(".so"))
      python.ccall("dlopen", "number", ["string", "number"], [path, RTLD_NOW]);
  }
  const host = JSON.stringify(hostFunctions(python));
  if (self.name === "build") {
    unpack(python, "sources", image.sources);
    const count = () => python.wasmTable.length - python.freeTableIndexes.length;
    const functions = count();
    python.ccall("Py_Initialize", null, [], []);
    run(python, "from grader.worker.wasm.main import warmed_up");
    run(python, `work = warmed_up(${JSON.stringify(image.terms)}, ${host})`);
    if (count() !== functions) throw new Error("A library was loaded too late.");
    writeAll(stdout, python.HEAPU8.subarray(0, python.ccall("sbrk", "number", ["number"], [0])));
  } else {
    restore(python);
    permissions.revokeSync({ name: "read" });
    isServing = true;
    run(python, "work()");
  }
}

/** @param {any} error */
function statusAfter(error) {
  complain(error.stack ?? "");
  if (error instanceof WebAssembly.RuntimeError) return SEGMENTATION_FAULT;
  return error instanceof RangeError ? STACK_OVERFLOW : (error.status ?? 1);
}

postMessage(await main().then(() => 0, statusAfter));
