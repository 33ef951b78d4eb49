// The Run button, and what the file prints.

import { one } from "./dom.js";
import * as editor from "./editor.js";
import * as python from "./python.js";
import * as work from "./work.js";

const NOTHING = "It printed nothing. To try an answer, call it in a print(...) at the file's end.";

export function startExecuting() {
  let running = new AbortController();
  one("#execute").onclick = async () => {
    running.abort();
    running = new AbortController();
    one("#output").hidden = false;
    one("#output pre").textContent = "Running…";
    one("#verdict").scrollTop = 0;
    const job = { kind: "execute", path: editor.path, work: work.everything() };
    const result = await python
      .run(job, { signal: running.signal })
      .catch(({ message }) => ({ output: message }));
    if (result) one("#output pre").textContent = result.output || NOTHING;
  };
  one("#close-output").onclick = () => {
    running.abort();
    one("#output").hidden = true;
    editor.focus();
  };
}
