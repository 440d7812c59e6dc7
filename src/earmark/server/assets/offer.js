// After a name is fixed: the offers to fix its other places, and to add it to the list.
import { focus, select } from "./cursor.js";
import { draft } from "./draft.js";
import { byId, clock, counted, element } from "./elements.js";
import { addToList, isListed, listName, listText } from "./list.js";
import { play } from "./player.js";
import { askJson } from "./server.js";
import { rewritten } from "./splices.js";
import { paint } from "./view.js";
import { cased, isDecided, matches, original, parted, textOf } from "./words.js";

// Enough for the server to see a name's neighbours, and that the two texts are one.
const CONTEXT_WORDS = 15;
const MOST_WORDS_IN_NAME = 6;
const SHOWN_WORDS = 3;
// The last name that was fixed, and the words where the person wants no such fix.
let fix = null;
let spared = new WeakSet();
// The entries that the last run of typing gave. If it goes on, they were of half a name.
let last = {};
let learning;
let listed = "";

/** `before` is the row of words as it was, and `splice` what was done to it, perhaps by a `run` of typing. */
export function offerAfter(before, { first, stop, words }, run = {}) {
  if (last.run === run) withdraw();
  // A word that is added to a name, as in `Prime Now`, changes that name.
  if (first === stop && first && looksLikeName(before[first - 1].text, before[first - 1].opens) && !parted(before[first - 1].text).trail) {
    words = [before[--first], ...words];
  }
  const old = before.slice(first, stop);
  const heard = old.map(original).join(" ").trim();
  const [was, wrong, right] = changedParts([heard, textOf(old), textOf(words).trim()].map((text) => parted(text).core));
  if (!right || wrong === right || Math.max(old.length, words.length) > MOST_WORDS_IN_NAME) return;
  const isName = looksLikeName(right, words[0].opens) && right.toLowerCase() !== wrong.toLowerCase();
  const now = { wrong, right, phrases: [wrong, was, right], near: [], run, entries: [] };
  last = now;
  if (isName) offerOthers(now);
  // The context stops short of the mistake's other places. Left unfixed, they would seem to be right.
  const [head, tail] = [before.slice(Math.max(first - CONTEXT_WORDS, 0), first), before.slice(stop, stop + CONTEXT_WORDS)].map(textOf);
  const [lead, trail] = [head.slice(matches(head, [wrong, was]).at(-1)?.to), tail.slice(0, matches(tail, [wrong, was])[0]?.from)];
  // A word that is put back as it was is learnt from the text that it replaces.
  const texts = [was && was !== right ? heard : textOf(old), textOf(words)].map((text) => `${lead} ${text} ${trail}`);
  const { id } = draft.transcript;
  learning = askJson("learn", { draft: texts[0], edited: texts[1], terms: listText() }).catch(() => ({ terms: [] })).then(({ terms }) => {
    if (draft.transcript?.id !== id || now.isWithdrawn) return;
    // A name is worth listing even if it is nothing like what it replaces, or the server is away.
    const entries = terms.length || !isName ? terms : [right];
    now.entries = entries.filter((entry) => !offered().includes(entry) && !isListed(entry));
    if (now.entries.length) draft.note({ offered: [...offered(), ...now.entries] });
    if (entries.length && !isName && last === now) offerOthers(now);
    show();
  });
}

/** Without the plain halves of a compound that they all share: `non-GAP` and `non-GAAP` are `GAP` and `GAAP`. */
function changedParts(texts) {
  const [lead = "", trail = ""] = [/^\p{Ll}+[-/]/u, /[-/]\p{Ll}+$/u].map((half) => {
    const [one, ...others] = texts.map((text) => text.match(half)?.[0]);
    return others.every((other) => other === one) ? one : "";
  });
  return texts.map((text) => text.slice(lead.length, text.length - trail.length));
}

/** Its first and last words have capitals that neither the start of a sentence nor `I` explains. */
function looksLikeName(text, opensSentence) {
  // `Darin. On` is two sentences. The stop in `Dr. Ruiz` follows a shorter word.
  if (/\S{3}[.,;:?!] /.test(text)) return false;
  const parts = (opensSentence ? text.slice(1) : text).split(" ");
  return [parts.at(opensSentence ? -1 : 0), parts.at(-1)].every((part) => /\p{Lu}/u.test(part) && !/^I\b/.test(part));
}

function withdraw() {
  last.isWithdrawn = true;
  if (fix === last) fix = null;
  if (last.entries.length) draft.note({ offered: offered().filter((entry) => !last.entries.includes(entry)) });
  show();
}

async function offerOthers(now) {
  const { wrong, right } = now;
  [fix, spared] = [now, new WeakSet()];
  show();
  const fields = { text: draft.layout.text, wrong, right, terms: listText(), language: draft.transcript.about.language ?? "" };
  now.near = await askJson("spellings", fields).catch(() => []);
  show();
}

/** The edits that would fix the other places, each with the index `at` of its word. */
function others() {
  if (!fix) return [];
  const { words, layout } = draft;
  // The right text is looked for too, so that `Smith` is not found again in `Mr Smith`.
  const found = matches(layout.text, [...fix.phrases, ...fix.near]);
  const texts = found.map(({ from, to }) => layout.text.slice(from, to));
  // If the fix has been undone, so has the offer.
  if (!texts.some((text) => text.toLowerCase() === fix.right.toLowerCase())) return [];
  return found.flatMap(({ from, to }, index) => {
    const { first, stop } = layout.wordsIn({ from, to });
    const text = cased(fix.right, words[first]);
    if (text === texts[index] || words.slice(first, stop).some(isDecided)) return [];
    // `Inc.` at the end of a sentence has one stop.
    return { from, to: to + Number(text.endsWith(".") && layout.text[to] === "."), text, at: first, stop };
  });
}

const chosen = () => others().filter(({ at }) => !spared.has(draft.words[at]));
const offered = () => draft.transcript?.offered ?? [];

/** Those that are not in the list yet, and whose term is still in the text. */
function unlisted() {
  const isInText = (entry) => matches(draft.layout.text, [entry.split("|")[0].trim().replace(/^"(.*)"$/, "$1")], { wholeWords: false }).length;
  return offered().filter((entry) => isInText(entry) && !isListed(entry));
}

export function fixOthers() {
  const edits = chosen();
  if (!edits.length) return;
  fix = null;
  draft.edit(rewritten(draft.words, edits));
  byId("said").textContent = `Fixed ${counted(edits.length, "more place")}.`;
}

export function leaveOthers() {
  fix = null;
  show();
}

/** The newest offer is answered first, since it is of the fix that was just made. */
export async function answerListOffer(isAccepted) {
  await learning;
  const entry = unlisted().at(-1);
  if (!entry) return;
  if (isAccepted && addToList([entry])) byId("said").textContent = `Added to “${listName()}”: ${entry}`;
  draft.note({ offered: offered().filter((each) => each !== entry) });
  show();
}

function placeItem({ from, to, at, stop }) {
  const { words, layout, transcript } = draft;
  const onchange = () => {
    if (!spared.delete(draft.words[at])) spared.add(draft.words[at]);
    show();
  };
  const onclick = () => {
    focus();
    select(others().find((place) => place.at === at));
    play(words[at].start - 1, words[stop - 1].end + 1);
  };
  const around = layout.stretchOf({ first: Math.max(at - SHOWN_WORDS, 0), stop: Math.min(stop + SHOWN_WORDS, words.length) });
  const parts = [layout.text.slice(around.from, from), element("b", layout.text.slice(from, to)), layout.text.slice(to, around.to)];
  return element("li", [
    element("label", [element("input", [], { type: "checkbox", checked: !spared.has(words[at]), onchange }), element("span", parts)]),
    element("button", transcript.timed ? clock(words[at].start) : "Show", { className: "link", title: "Show and play this place", onclick }),
  ]);
}

function show() {
  const [places, entries] = [others(), unlisted()];
  const ticked = places.filter(({ at }) => !spared.has(draft.words[at]));
  paint("alike", ticked, 1);
  byId("others-offer").hidden = !places.length;
  byId("list-offer").hidden = !entries.length;
  const key = places.length ? `${fix.right} ${places.map(({ at, from, to }) => `${at} ${to - from}`)}` : "";
  if (key !== listed) byId("others").replaceChildren(...places.map(placeItem));
  listed = key;
  if (places.length) {
    byId("others-text").replaceChildren("Write ", element("b", fix.right), " in these places too?");
    byId("fix-others").firstChild.textContent = `Fix ${counted(ticked.length, "other")}`;
  }
  if (entries.length) {
    const more = entries.length > 1 ? [" ", element("small", `${entries.length - 1} more`)] : [];
    byId("list-text").replaceChildren("Add ", element("b", entries.at(-1)), ` to “${listName()}”?`, ...more);
  }
}

draft.on("open", () => ([fix, last] = [null, {}]));
draft.on("words", show);
