// A worker's process. Python runs in a second thread, so that this one can always end it.

const python = new Worker(import.meta.resolve("./python.mjs"), {
  type: "module",
  name: Deno.args[0],
});
python.onmessage = (/** @type {MessageEvent<number>} */ event) => Deno.exit(event.data);

// Writing to the judge fails once it has died, on every system.
setInterval(() => Deno.stderr.write(Uint8Array.of(10)).catch(() => Deno.exit(1)), 500);
