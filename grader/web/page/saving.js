// Says whether the work is saved, and whether the site has a newer release.

import { one } from "./dom.js";
import { dismiss, notify, RELOAD } from "./notices.js";
import { site } from "./site.js";
import * as storage from "./storage.js";

const ADVICE = "Your work is not being saved. Download handin.zip before you close this tab.";
const CAUSES = {
  refused: "This browser refuses to store anything for this page.",
  full: "This browser's storage is full. Deleting old versions makes room.",
  newer: "A newer release of this site has stored your work, and this one cannot change it.",
};

export function watchSaving() {
  storage.onTrouble((trouble) => {
    one("#saved").textContent = trouble ? "Not saved" : "Saved in this browser";
    if (trouble) notify("storage", `${CAUSES[trouble]} ${ADVICE}`, {});
    else dismiss("storage");
  });
  addEventListener("beforeunload", (event) => {
    if (storage.hasUnsaved("work/")) event.preventDefault();
  });
  addEventListener("focus", lookForRelease);
  lookForRelease();
}

async function lookForRelease() {
  const listing = await fetch("sgdkit-site.json", { cache: "no-store" })
    .then((response) => response.json())
    .catch(() => null); // working offline is fine
  if (listing?.release && listing.release !== site.release) {
    notify("release", "There is a new release of this site. Reloading keeps your work.", RELOAD);
  }
}
