// Stepping through corrections, suggestions and doubtful words, with a verdict on each.
import { decided, placesToReview } from "./changes.js";
import { cursor, select, selection } from "./cursor.js";
import { draft } from "./draft.js";
import { byId, clock, element } from "./elements.js";
import { offerAfter } from "./offer.js";
import { play } from "./player.js";
import { startTyping } from "./typing.js";

// What is heard on each side of a word under review.
const CONTEXT_SECONDS = 1;
let places = [];
let waiting = [];

function gather() {
  places = placesToReview(draft.words);
  waiting = places.filter(({ change }) => !change?.checked);
  showChips(places.filter(({ change }) => change));
  showQuestion();
}

function current() {
  const at = selection().first;
  const isHere = ({ first, stop }) => first <= at && at < stop;
  return waiting.find(isHere) ?? places.find(isHere);
}

export function step(direction, from = selection().first) {
  const ahead = direction > 0 ? waiting.find(({ first }) => first > from) : waiting.findLast(({ stop }) => stop <= from);
  const place = ahead ?? waiting.at(direction > 0 ? 0 : -1);
  if (place) visit(place);
}

function visit({ first, stop }) {
  select(first, stop);
  if (draft.transcript.timed) play(draft.words[first].start - CONTEXT_SECONDS, draft.words[stop - 1].end + CONTEXT_SECONDS);
}

export function decide(isAccepted) {
  const [place, before] = [current(), draft.words];
  if (!place) return;
  const { change, first, stop } = place;
  if (change) {
    const splice = decided(draft.transcript, place, isAccepted);
    draft.edit([splice]);
    offerAfter(before, splice);
  } else if (isAccepted) {
    draft.edit([{ first, stop, words: [{ ...before[first], checked: true }] }]);
  } else {
    select(first);
    return startTyping(); // Only the listener knows what it should be.
  }
  select(first);
  step(1, first - 1);
}

function showQuestion() {
  const place = current();
  const count = waiting.includes(place) ? `${waiting.indexOf(place) + 1} of ${waiting.length}` : "";
  const parts = place ? [element("small", count), " ", ...question(place)] : [`${waiting.length || "Nothing"} to review`];
  byId("question").replaceChildren(...parts);
  byId("accept").hidden = !waiting.includes(place);
  byId("reject").hidden = !place;
  byId("previous").hidden = byId("next").hidden = !waiting.length;
}

function question({ change, first }) {
  if (!change) return ["Not sure of ", element("b", draft.words[first].text), ...chance(draft.words[first])];
  if (change.kind === "suggestions") return ["Suggested: ", ...suggested(change)];
  return [change.checked ? "Accepted: " : "Corrected: ", ...corrected(change), ...chance(change.record)];
}

const corrected = ({ other, shown }) => [element("del", other), " → ", element("b", shown)];
const suggested = ({ other, shown, record }) => [`${shown} → `, element("b", other), "?", ...chance(record)];
const chance = ({ confidence }) => (confidence === null ? [] : [" ", element("small", `${Math.round(confidence * 100)}%`)]);

/** A chip for each kind of correction, which goes through its places, and one for each suggestion. */
function showChips(changes) {
  const { corrections = [], suggestions = [] } = Object.groupBy(changes, ({ change }) => change.kind);
  const kinds = [...Map.groupBy(corrections, ({ change }) => `${change.other}\n${change.shown}`).values()];
  byId("corrections").replaceChildren(...kinds.map((same) => {
    const onclick = () => visit(same.find(({ first }) => first > selection().first) ?? same[0]);
    return element("button", [...corrected(same[0].change), same.length > 1 ? ` ×${same.length}` : ""], { onclick, tabIndex: -1 });
  }));
  const chips = suggestions.map((place) => {
    const parts = [element("small", clock(place.change.record.start)), " ", ...suggested(place.change)];
    return element("button", parts, { onclick: () => visit(place), tabIndex: -1 });
  });
  byId("suggestions").replaceChildren(...(chips.length ? [element("small", "Too doubtful to change:"), ...chips] : []));
}

draft.on("words", gather);
cursor.addEventListener("move", () => places.every(({ stop }) => stop <= draft.words.length) && showQuestion());
