// Under Deno: rewrites the zips that are named after Pyodide's address, with bytecode.py.

const { args, readFileSync, readTextFileSync, writeFileSync } = /** @type {any} */ (globalThis)
  .Deno;
const [address, ...names] = args;
const python = await (await import(address)).loadPyodide({ env: { PYTHONHASHSEED: "0" } });
python.runPython(readTextFileSync(new URL("bytecode.py", import.meta.url)));
for (const name of names) {
  python.FS.writeFile(name, readFileSync(name));
  python.globals.get("compile_zip")(name);
  writeFileSync(name, python.FS.readFile(name));
}
