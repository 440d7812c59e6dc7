// Stepping through corrections, suggestions and doubtful words, with a verdict on each.
import { decided, placesToReview } from "./changes.js";
import { cursor, focus, select, selectedWords } from "./cursor.js";
import { draft } from "./draft.js";
import { byId, clock, element } from "./elements.js";
import { offerAfter } from "./offer.js";
import { play } from "./player.js";
import { coreOf, host, paint } from "./view.js";

// What is heard on each side of a word under review.
const CONTEXT_SECONDS = 1;
let places = [];
let waiting = [];
let gathered;
let chipped = [];

function gather() {
  gathered = draft.words;
  places = placesToReview(gathered);
  waiting = places.filter(({ change }) => !change?.checked);
  showChips(places.flatMap(({ change }) => change ?? []));
  showQuestion();
}

function current() {
  const at = selectedWords().first;
  const isHere = ({ first, stop }) => first <= at && at < stop;
  return waiting.find(isHere) ?? places.find(isHere);
}

export function step(direction, from = selectedWords().first) {
  const ahead = direction > 0 ? waiting.find(({ first }) => first > from) : waiting.findLast(({ stop }) => stop <= from);
  const place = ahead ?? waiting.at(direction > 0 ? 0 : -1);
  if (place) visit(place);
}

/** Its words are selected, so typing replaces them. */
function visit({ first, stop }) {
  select(coreOf({ first, stop }));
  if (draft.transcript.timed) play(draft.words[first].start - CONTEXT_SECONDS, draft.words[stop - 1].end + CONTEXT_SECONDS);
}

export function decide(isAccepted) {
  const [place, before] = [current(), draft.words];
  if (!place) return;
  const { change, first, stop } = place;
  if (change) {
    const splice = decided(before, place, isAccepted);
    draft.edit([splice]);
    offerAfter(before, splice);
  } else if (isAccepted) {
    draft.edit([{ first, stop, words: [{ ...before[first], checked: true }] }]);
  } else {
    byId("said").textContent = "Type what was said."; // Only the listener knows.
    host.focus({ preventScroll: true });
    return select(coreOf(place));
  }
  select({ from: draft.layout.starts[first] ?? Infinity });
  step(1, first - 1);
}

function showQuestion() {
  const place = current();
  const count = waiting.includes(place) ? `${waiting.indexOf(place) + 1} of ${waiting.length}` : "";
  const parts = place ? [element("small", count), " ", ...question(place)] : [`${waiting.length || "Nothing"} to review`];
  byId("question").replaceChildren(...parts);
  paint("reviewed", waiting.includes(place) ? [coreOf(place)] : [], 1);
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
  if (changes.length === chipped.length && changes.every((change, at) => change === chipped[at])) return;
  chipped = changes;
  const chip = (parts, own) => {
    const onclick = () => {
      const same = places.filter(({ change }) => own.includes(change));
      focus();
      visit(same.find(({ first }) => first > selectedWords().first) ?? same[0]);
    };
    return element("button", parts, { onclick, tabIndex: -1 });
  };
  const { corrections = [], suggestions = [] } = Object.groupBy(changes, ({ kind }) => kind);
  const kinds = [...Map.groupBy(corrections, ({ other, shown }) => `${other}\n${shown}`).values()];
  byId("corrections").replaceChildren(...kinds.map((same) => chip([...corrected(same[0]), same.length > 1 ? ` ×${same.length}` : ""], same)));
  const chips = suggestions.map((change) => chip([element("small", clock(change.record.start)), " ", ...suggested(change)], [change]));
  byId("suggestions").replaceChildren(...(chips.length ? [element("small", "Too doubtful to change:"), ...chips] : []));
}

draft.on("words", gather);
cursor.addEventListener("move", () => gathered === draft.words && showQuestion());
