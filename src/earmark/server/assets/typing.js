// Typing. The browser edits the text of a paragraph, and the draft follows it. Whatever adds or
// removes a paragraph, or may bring markup, is done here instead.
import { cursor, selection, shownSelection, withCaretAt } from "./cursor.js";
import { draft } from "./draft.js";
import { byId } from "./elements.js";
import { offerAfter } from "./offer.js";
import { rewritten } from "./splices.js";
import { host, paragraphAt, placeOf, reveal, shownText } from "./view.js";
import { BREAK, layoutOf } from "./words.js";

// After so long without a key, a name is taken to be complete.
const PAUSE_MILLISECONDS = 700;
// Typing that goes on at one place is one step. Each key rewrites the words from `before` it, so a
// word that is erased and typed again keeps its time.
let run = null;
let timer;
let isComposing = false;

export const isMidCharacter = () => isComposing;

/** End the run of typing, and make its offer now. */
export function finishTyping() {
  offer();
  run = null;
}

function offer() {
  clearTimeout(timer);
  if (run?.isNew && run.after === draft.words) offerAfter(run.before, run.splices[0], run);
  if (run) run.isNew = false;
}

/** The text now reads `text`, and what changed ends at the caret. */
function take(text, caret) {
  if (run?.after !== draft.words) run = { before: draft.words, splices: [] };
  const old = layoutOf(run.before).text;
  let [head, tail] = [0, 0];
  while (tail < Math.min(old.length, text.length - caret) && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  while (head + tail < Math.min(old.length, text.length) && old[head] === text[head]) head++;
  const edit = { from: head, to: old.length - tail, text: text.slice(head, text.length - tail) };
  const [splices, amends] = [rewritten(run.before, [edit], true), run.splices.length > 0];
  byId("said").textContent = ""; // It spoke of an earlier step.
  withCaretAt(caret, () => draft.edit(splices, amends));
  Object.assign(run, { splices, after: draft.words, isNew: splices.length > 0 });
  clearTimeout(timer);
  timer = setTimeout(offer, PAUSE_MILLISECONDS);
}

function put({ from, to }, text) {
  const old = draft.layout.text;
  take(old.slice(0, from) + text + old.slice(to), from + text.length);
  reveal(from + text.length);
}

/** An edit that is a step of its own. */
function putAlone(stretch, text) {
  finishTyping();
  put(stretch, text);
  finishTyping();
}

export function split() {
  const { text } = draft.layout;
  let { from, to } = selection();
  while (text[from - 1] === " ") from--;
  while (text[to] === " ") to++;
  putAlone({ from, to }, BREAK);
}

/** Join a paragraph to the one before it, with a space if both have words. */
export function join(paragraph = paragraphAt(selection().from)) {
  const { from } = paragraph;
  if (!from) return;
  const hasWords = /\S$/.test(paragraphAt(from - 1).text) && /^\S/.test(paragraph.text);
  putAlone({ from: from - BREAK.length, to: from }, hasWords ? " " : "");
}

/** Lines that were only wrapped are joined. An empty line ends a paragraph. */
function plain(text) {
  return text.toWellFormed().replace(/\r\n?/g, "\n").replace(/[\p{Cc}\s]+/gu, (space) => (/\n.*\n/s.test(space) ? BREAK : " "));
}

host.addEventListener("beforeinput", (event) => {
  const { inputType: type, data, dataTransfer } = event;
  if (event.isComposing || !event.cancelable) return;
  const selected = selection();
  const paragraph = paragraphAt(selected.from);
  const end = paragraph.from + paragraph.text.length;
  const [range] = event.getTargetRanges();
  const target = range ? { from: placeOf(range.startContainer, range.startOffset), to: placeOf(range.endContainer, range.endOffset) } : selected;
  const isCaret = selected.from === selected.to;
  const isInside = paragraph.p.firstChild.contains(range?.startContainer) && range.startContainer === range.endContainer;
  // A browser may remove a paragraph that it empties.
  const leavesText = target.to - target.from < paragraph.text.length;
  if (isInside && leavesText && (type === "insertText" ? data?.length === 1 : /^delete(Content|Word)/.test(type) && target.to > target.from)) return;
  event.preventDefault();
  if (/^insert(Paragraph|LineBreak)/.test(type)) split();
  else if (isCaret && selected.from === paragraph.from && /^delete.*Backward/.test(type)) join();
  else if (isCaret && selected.from === end && /^delete.*Forward/.test(type)) end < draft.layout.text.length && join(paragraphAt(end + BREAK.length));
  else if (type.startsWith("delete")) put(isCaret ? target : selected, "");
  else if (type.startsWith("insert")) put(type === "insertReplacementText" ? target : selected, plain(data ?? dataTransfer?.getData("text/plain") ?? ""));
});
host.addEventListener("input", () => take(shownText().toWellFormed(), shownSelection()?.to ?? 0));
host.addEventListener("compositionstart", () => {
  // An input method cannot be stopped, so it must find no paragraph's edge in the selection.
  const selected = selection();
  if (paragraphAt(selected.from) !== paragraphAt(selected.to)) put(selected, "");
  isComposing = true;
});
host.addEventListener("compositionend", () => (isComposing = false));
// Words that are moved would lose their times, and a slip of the hand is enough to move them.
host.addEventListener("dragstart", (event) => event.preventDefault());
cursor.addEventListener("placed", () => isComposing || finishTyping());
draft.on("closing", () => (run = null));
