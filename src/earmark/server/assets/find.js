// Find and replace. The current match is the selection, so closing the bar leaves the caret on it.
import { cursor, focus, select, selection } from "./cursor.js";
import { draft } from "./draft.js";
import { byId, counted } from "./elements.js";
import { offerAfter } from "./offer.js";
import { rewritten } from "./splices.js";
import { paint } from "./view.js";
import { bisect, cased, matches } from "./words.js";

const LONGEST_TAKEN = 100;
const [bar, query] = [byId("finder"), byId("query")];
let found = [];
let searched;

const isFinding = () => !bar.hidden;
const firstFrom = (place) => bisect(found.length, (at) => found[at].from >= place);

function current() {
  const { from, to } = selection();
  const match = found[firstFrom(from)];
  return match?.from === from && match.to === to ? match : null;
}

export function openFinder() {
  const { from, to } = selection();
  const selected = draft.layout.text.slice(from, to).trim();
  if (selected && selected.length < LONGEST_TAKEN && !selected.includes("\n") && !current()) query.value = selected;
  bar.hidden = false;
  query.focus();
  query.select();
  searchAnew();
}

export function closeFinder() {
  bar.hidden = true;
  search();
  focus();
}

export function toggle(id) {
  byId(id).ariaPressed = String(byId(id).ariaPressed !== "true");
  searchAnew();
}

export function goToMatch(step, place = selection().from + Number(step > 0 && Boolean(current()))) {
  if (found.length) select(found.at((firstFrom(place) - Number(step < 0)) % found.length));
}

export function replace() {
  const match = current();
  if (!match) return goToMatch(1);
  goToMatch(1, match.from + write([match])[0].text.length);
}

export function replaceAll() {
  const count = found.length;
  if (!count) return;
  // A selection that stayed would now be of other words, and the next key would erase them.
  const at = Math.min(firstFrom(selection().from), count - 1);
  const { to } = found[at];
  const shift = write(found).slice(0, at + 1).reduce((sum, edit) => sum + edit.text.length - (edit.to - edit.from), 0);
  select({ from: to + shift });
  byId("said").textContent = `Replaced ${counted(count, "place")}.`;
  focus(); // So that Ctrl+Z undoes this, and not what was typed in the field.
}

/** Gives the edits that it made. */
function write(stretches) {
  const [{ words, layout }, text] = [draft, byId("replacement").value.toWellFormed()];
  const edits = stretches.map((match) => {
    const at = layout.wordAt(match.from + 1);
    const takesCapital = byId("match-case").ariaPressed !== "true" && layout.starts[at] === match.from;
    return { ...match, text: takesCapital ? cased(text, words[at]) : text };
  });
  const splices = rewritten(words, edits);
  draft.edit(splices);
  if (splices.length) offerAfter(words, splices[0]);
  return edits;
}

function search() {
  const [matchCase, wholeWords] = ["match-case", "whole-words"].map((id) => byId(id).ariaPressed === "true");
  found = isFinding() ? matches(draft.layout.text, [query.value], { matchCase, wholeWords }) : [];
  searched = draft.words;
  paint("found", found, 1);
  show();
}

function searchAnew() {
  search();
  goToMatch(1, selection().from);
}

function show() {
  const [match, at] = [current(), firstFrom(selection().from)];
  paint("match", match ? [match] : [], 2);
  const count = found.length.toLocaleString("en");
  byId("count").textContent = match ? `${at + 1} of ${count}` : query.value && `${found.length ? count : "None"} found`;
}

query.addEventListener("input", searchAnew);
cursor.addEventListener("move", () => isFinding() && searched === draft.words && show());
draft.on("open", () => (bar.hidden = true));
draft.on("words", search);
