// The little of Deno and of Emscripten's module that the worker uses.

interface Stream {
  readSync(bytes: Uint8Array): number | null;
  writeSync(bytes: Uint8Array): number;
  write(bytes: Uint8Array): Promise<number>;
}

declare const Deno: {
  args: string[];
  stdin: Stream;
  stdout: Stream;
  stderr: Stream;
  permissions: { revokeSync(permission: { name: string }): void };
  exit(status: number): never;
  openSync(path: string): Stream & { statSync(): { size: number }; close(): void };
  readFileSync(path: string): Uint8Array<ArrayBuffer>;
  readTextFileSync(path: string): string;
};

type OpenFile = { node: { mode: number }; position: number };
type Transfer = (file: OpenFile, heap: Int8Array, at: number, length: number) => number;

interface Emscripten {
  ENV: Record<string, string>;
  ERRNO_CODES: Record<string, number>;
  FS: {
    MAX_OPEN_FDS: number;
    ErrnoError: new (code: number) => Error;
    createDataFile(path: string, name: null, data: Uint8Array, ...rights: boolean[]): void;
    isFile(mode: number): boolean;
    makedev(major: number, minor: number): number;
    mkdev(path: string, device: number): void;
    mkdirTree(path: string): void;
    registerDevice(device: number, operations: { read: Transfer; write: Transfer }): void;
    write: Transfer;
  };
  HEAPU8: Uint8Array;
  Py_EmscriptenSignalBuffer: { 0: number };
  _Py_EMSCRIPTEN_SIGNAL_HANDLING: number;
  freeTableIndexes: number[];
  wasmTable: WebAssembly.Table;
  addFunction(call: (...values: number[]) => unknown, signature: string): number;
  ccall(name: string, result: string | null, types: string[], values: unknown[]): number;
  convertJsFunctionToWasm(call: (...values: number[]) => unknown, signature: string): unknown;
  growMemory(bytes: number): void;
}
