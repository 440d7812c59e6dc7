// The selected words. They are within one line, and the last one reached holds the keyboard's focus.
import { draft } from "./draft.js";
import { spanOf } from "./view.js";
import { around, opensLine } from "./words.js";

let [anchor, head] = [0, 0];
let painted = [];
// The row of words that `anchor` and `head` count in.
let seen = [];

export const cursor = new EventTarget();
export const selection = () => ({ first: Math.min(anchor, head), stop: Math.max(anchor, head) + 1 });

export function select(first, stop = first + 1) {
  [anchor, head] = [stop - 1, first];
  paint();
  focus();
}

export function extendTo(at) {
  const { first, stop } = around(draft.words, anchor, opensLine);
  head = Math.min(Math.max(at, first), stop - 1);
  paint();
  focus();
}

export function moveByWord(step, isExtending) {
  const { first, stop } = selection();
  if (isExtending) extendTo(head + step);
  else select(step > 0 ? stop : first - 1);
}

export function moveByLine(step) {
  const { first, stop } = around(draft.words, head, opensLine);
  select(step > 0 ? stop : around(draft.words, Math.max(first - 1, 0), opensLine).first);
}

export function moveToEdge(step, isExtending) {
  const { first, stop } = around(draft.words, head, opensLine);
  (isExtending ? extendTo : select)(step > 0 ? stop - 1 : first);
}

export function focus() {
  const span = spanOf(draft.words[head]);
  span?.focus({ preventScroll: true });
  span?.scrollIntoView({ block: "nearest" });
}

function paint() {
  for (const span of painted) {
    span.classList.remove("selected");
    if (span !== spanOf(draft.words[head])) span.removeAttribute("tabindex");
  }
  [anchor, head] = [anchor, head].map((at) => Math.max(Math.min(at, draft.words.length - 1), 0));
  seen = draft.words;
  const { first, stop } = selection();
  painted = draft.words.slice(first, stop).map(spanOf);
  for (const span of painted) span.classList.add("selected");
  // One stop for the Tab key, however many words there are.
  if (painted.length) spanOf(draft.words[head]).tabIndex = 0;
  cursor.dispatchEvent(new Event("move"));
}

/** The selection stays on its words when others before them come or go. */
function follow() {
  const [{ words }, held] = [draft, seen[head]];
  const isInItsPlace = ({ start, speaker }) => draft.transcript.timed === "words" && start === held?.start && speaker === held.speaker;
  const at = [words.indexOf(held), words.findIndex(isInItsPlace), head].find((place) => place >= 0);
  [anchor, head] = [words.includes(seen[anchor]) ? words.indexOf(seen[anchor]) : at, at];
  paint();
}

draft.on("open", () => ([anchor, head, seen] = [0, 0, []]));
draft.on("words", follow);
