// Starts the page.

import { watchWork } from "./checking.js";
import { make, one } from "./dom.js";
import { startExecuting } from "./executing.js";
import { startExperiments } from "./experiments.js";
import { startHandIn } from "./handin.js";
import { startNavigation } from "./navigation.js";
import { ask, notify } from "./notices.js";
import { startQuestions } from "./questions.js";
import { watchSaving } from "./saving.js";
import { startVersions } from "./versions.js";

const SERVE =
  "A browser runs this site only from a web server. In this folder, run " +
  "python -m http.server, and then open http://localhost:8000.";

one("#no-script").remove();
if (location.protocol === "file:") {
  notify("file", SERVE, {});
} else {
  watchSaving();
  watchWork();
  startNavigation();
  startQuestions();
  startExperiments();
  startExecuting();
  startHandIn();
  startVersions();
}
one("#help").onclick = () =>
  ask("How this page works", [make("div", { innerHTML: one("#help-text").innerHTML })]);
