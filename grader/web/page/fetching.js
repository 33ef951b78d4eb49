// Downloads Python once. From then on a new one can be started without the network.

import { site } from "./site.js";

/**
 * @param {(share: number) => void} progress
 * @returns {Promise<Record<string, Blob>>}
 */
export async function fetchPython(progress) {
  const wanted = Object.entries(site.files).filter(([name]) => name !== "main.js");
  const total = wanted.reduce((sum, [, { size }]) => sum + size, 0);
  let received = 0;
  const files = wanted.map(async ([name, { path }]) => {
    const response = await fetch(path);
    if (!response.ok || !response.body) throw new Error(`${path} gave status ${response.status}`);
    const reader = response.body.getReader();
    const parts = [];
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      received += part.value.length;
      progress(Math.min(received / total, 1));
    }
    // The types are ours, since many hosts know neither .mjs nor .wasm.
    const type = name.endsWith(".wasm") ? "application/wasm" : "text/javascript";
    return [name, new Blob(parts, { type })];
  });
  return Object.fromEntries(await Promise.all(files));
}
