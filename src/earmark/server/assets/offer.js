// After a name is fixed: the offer to fix it everywhere, and to add it to the list.
import { draft } from "./draft.js";
import { byId, counted, element } from "./elements.js";
import { addToList, isListed, listText } from "./list.js";
import { askJson } from "./server.js";
import { spanOf } from "./view.js";
import { cased, isDecided, occurrences, parted, rewritten, textOf } from "./words.js";

// Enough for the server to see a name's neighbours, and that the two texts are one.
const CONTEXT_WORDS = 15;
const MOST_WORDS_IN_NAME = 6;
let offer = null;
let highlighted = [];

/** `before` is the row of words as it was, and `splice` what was done to it. */
export function offerAfter(before, { first, stop, words }) {
  const old = before.slice(first, stop);
  const original = old.map((word) => word.was ?? word.text).join(" ").trim();
  const [was, wrong, right] = [original, textOf(old), textOf(words)].map((text) => parted(text).core);
  if (!right || wrong === right || words.length > MOST_WORDS_IN_NAME) return;
  const isName = looksLikeName(right, words[0].opens) && right.toLowerCase() !== wrong.toLowerCase();
  offer = { wrong, right, phrases: [...new Set([wrong, was, right])], isName, entries: [], learning: undefined };
  const now = offer;
  // The context stops short of the mistake's other places. Left unfixed, they would seem to be right.
  const places = occurrences(before, [wrong, was]);
  const from = Math.max(first - CONTEXT_WORDS, places.findLast((place) => place.stop <= first)?.stop ?? 0);
  const to = Math.min(stop + CONTEXT_WORDS, places.find((place) => place.first >= stop)?.first ?? Infinity);
  const inContext = (text) => [textOf(before.slice(from, first)), text, textOf(before.slice(stop, to))].join(" ");
  // A word that is put back as it was is learnt from the text that it replaces.
  const draftText = inContext(was && was !== right ? original : textOf(old));
  now.learning = askJson("learn", { draft: draftText, edited: inContext(textOf(words)), terms: listText() })
    .catch(() => ({ terms: [] }))
    .then(({ terms }) => {
      // A name is worth listing even if it is nothing like what it replaces, or the server is away.
      now.entries = terms.length || !isName ? terms : [right];
      now.isName = now.entries.length > 0;
      show();
    });
  show();
}

/** Its first and last words have capitals that neither the start of a sentence nor `I` explains. */
function looksLikeName(text, opensSentence) {
  const parts = (opensSentence ? text.slice(1) : text).split(" ");
  return [parts.at(opensSentence ? -1 : 0), parts.at(-1)].every((part) => /\p{Lu}/u.test(part) && !/^I\b/.test(part));
}

function others() {
  if (!offer?.isName) return [];
  // The right text is looked for too, so that `Smith` is not found again in `Mr Smith`.
  return occurrences(draft.words, offer.phrases).filter(({ first, stop, text }) => {
    return text !== cased(offer.right, draft.words[first]) && !draft.words.slice(first, stop).some(isDecided);
  });
}

const unlisted = () => offer?.entries.filter((entry) => !isListed(entry)) ?? [];

export function fixOthers() {
  const found = others();
  if (!found.length) return;
  draft.edit(found.map((place) => {
    const right = cased(offer.right, draft.words[place.first]);
    // `Inc.` at the end of a sentence has one stop.
    const after = right.endsWith(".") ? place.after.replace(/^\./, "") : place.after;
    const splice = rewritten(draft.transcript, place, place.before + right + after);
    return { ...splice, words: splice.words.map((word) => ({ ...word, copied: true })) };
  }));
  byId("said").textContent = `Fixed ${counted(found.length, "more place")}.`;
}

export async function addOffered() {
  const now = offer;
  await now?.learning;
  if (!now || !addToList(now.entries)) return;
  byId("said").textContent = `Added to the list: ${now.entries.join(", ")}`;
  show();
}

export function dismissOffer() {
  offer = null;
  show();
}

function show() {
  const [found, entries] = [others(), unlisted()];
  for (const span of highlighted) span.classList.remove("alike");
  highlighted = found.flatMap(({ first, stop }) => draft.words.slice(first, stop).map(spanOf));
  for (const span of highlighted) span.classList.add("alike");
  byId("offer").hidden = !found.length && !entries.length;
  byId("fix-others").hidden = !found.length;
  byId("add-to-list").hidden = !entries.length;
  if (!offer) return;
  byId("offer-text").replaceChildren(element("del", offer.wrong), " → ", element("b", offer.right));
  byId("fix-others").firstChild.textContent = `Fix ${counted(found.length, "other")}`;
  byId("add-to-list").firstChild.textContent = `Add “${entries.join("”, “")}” to the list`;
}

draft.on("open", () => (offer = null));
draft.on("words", show);
