// The browser's selection, as a stretch of the text. It is remembered while the keyboard is elsewhere.
import { draft } from "./draft.js";
import { host, isInSight, placeOf, pointAt, reveal } from "./view.js";
import { layoutOf } from "./words.js";

// A person who has used the caret this lately is still at work there.
const AT_WORK_MILLISECONDS = 3000;
const touchScreen = matchMedia("(pointer: coarse)");
let held = { from: 0, to: 0 };
// The words that `held` counts in, or null if it counts in those that are about to come.
let seen = [];
let usedAt = -Infinity;
let sheetHeight = 0;

/** Has a `move` event when the selection changes, and `placed` too if a person's keys or pointer moved it. */
export const cursor = new EventTarget();
export const isAtWork = () => performance.now() - usedAt < AT_WORK_MILLISECONDS;
export const selectedWords = () => draft.layout.wordsIn(selection());

/** The browser's own selection, if the keyboard is in the text. */
export function shownSelection() {
  const range = document.activeElement === host && getSelection().rangeCount && getSelection().getRangeAt(0);
  if (!range || !host.contains(range.commonAncestorContainer)) return null;
  return { from: placeOf(range.startContainer, range.startOffset), to: placeOf(range.endContainer, range.endOffset) };
}

const differs = (stretch) => stretch?.from !== held.from || stretch?.to !== held.to;

export function selection() {
  const shown = shownSelection();
  if (shown && differs(shown)) {
    [held, usedAt] = [shown, performance.now()];
    for (const type of ["move", "placed"]) cursor.dispatchEvent(new Event(type));
  }
  return held;
}

export function select({ from, to = from }) {
  held = { from, to };
  show();
  reveal(held.from);
}

/** Make an edit after which the caret is at `place`. */
export function withCaretAt(place, edit) {
  [held, seen, usedAt] = [{ from: place, to: place }, null, performance.now()];
  edit();
}

/** Bring the keyboard to the text, unless that would open one on the screen. */
export function focus() {
  if (touchScreen.matches || !draft.transcript || document.activeElement === host) return;
  host.focus({ preventScroll: true });
  show();
}

function show() {
  const clamp = (place) => Math.max(Math.min(place, draft.layout.text.length), 0);
  held = { from: clamp(held.from), to: clamp(held.to) };
  // Setting it again would end what an input method is composing.
  if (document.activeElement === host && differs(shownSelection())) {
    getSelection().setBaseAndExtent(...pointAt(held.from), ...pointAt(held.to));
  }
  cursor.dispatchEvent(new Event("move"));
}

/** The selection stays on its words when others before them come or go. */
function follow() {
  const followed = (place) => {
    const at = layoutOf(seen).wordAt(place);
    const now = draft.words.indexOf(seen[at]);
    return now < 0 ? place : place + draft.layout.starts[now] - layoutOf(seen).starts[at];
  };
  if (seen) held = { from: followed(held.from), to: followed(held.to) };
  seen = draft.words;
  show();
}

document.addEventListener("selectionchange", () => selection());
// Coming back with the Tab key, a browser would put the caret at the start.
host.addEventListener("focus", () => host.matches(":active") || show());
// An offer, or a keyboard on the screen, must not cover what is being typed.
new ResizeObserver(([{ contentRect }]) => {
  if (isAtWork() && draft.transcript && isInSight(held.from, sheetHeight) && !isInSight(held.from)) reveal(held.from);
  sheetHeight = contentRect.height;
}).observe(host.parentElement);
draft.on("open", () => ([held, seen] = [{ from: 0, to: 0 }, null]));
draft.on("words", follow);
