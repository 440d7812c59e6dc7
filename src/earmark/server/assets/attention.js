// Work ends in its own time. It may take the view or the keyboard only from someone who is not using them.
import { byId } from "./elements.js";

let uses = 0;

/** Call it when work starts. What it gives says whether the open transcript has been in use since. */
export function watchEditor() {
  const before = uses;
  return () => uses > before || !byId("player").paused || Boolean(document.querySelector("dialog[open]"));
}

export const isFillingIn = () => document.activeElement.matches("textarea, select, input:not([type=file])");

for (const area of document.querySelectorAll("#result, #shelf, dialog")) {
  for (const type of ["keydown", "pointerdown", "wheel"]) area.addEventListener(type, () => uses++, { capture: true, passive: true });
}
