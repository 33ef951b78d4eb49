// The written answers.

import { all } from "./dom.js";
import * as work from "./work.js";

export function startQuestions() {
  for (const field of all("[data-question]")) {
    const name = `answer:${field.dataset.question}`;
    field.value = work.textOf(name);
    field.oninput = () => work.type(name, field.value);
    work.onChange((changed, isTyped) => {
      if (changed === name && !isTyped) field.value = work.textOf(name);
    });
  }
}
