// Corrections and suggestions, tied to their words so that they follow edits.
// Each has `shown`, its text as it stands, and `other`, what stands if it is rejected or accepted.
import { rewritten, spliced } from "./splices.js";
import { bisect, cased, layoutOf, parted, textOf } from "./words.js";

// Of Parakeet's words for 70 read sentences, those under this held two thirds of its errors,
// and six in ten of them were wrong.
const DOUBTFUL_CONFIDENCE = 0.7;

/** Move a new transcript's changes onto its words. Any that match no words stay in `about`. */
export function attachChanges(transcript) {
  const { about, words, timed } = transcript;
  transcript.hasParagraphs = true;
  const middle = (at) => (words[at].start + words[at].end) / 2;
  const byTime = [...words.keys()].sort((a, b) => middle(a) - middle(b));
  const during = ({ start, end }) => {
    if (timed !== "words") return byTime.filter((at) => !timed || (words[at].start < end && start < words[at].end));
    return byTime.slice(bisect(words.length, (at) => middle(byTime[at]) >= start), bisect(words.length, (at) => middle(byTime[at]) > end));
  };
  let id = 0;
  for (const kind of ["corrections", "suggestions"]) {
    about[kind] &&= about[kind].filter((record) => {
      // Where two people talk at once, each has words at that time.
      const runs = [...Map.groupBy(during(record).map((at) => words[at]), (word) => word.speaker).values()];
      const text = kind === "corrections" ? record.term : record.replaced;
      const place = runs.map((run) => find(run, text)).find(Boolean) ?? (timed === "words" && runs[0] && whole(runs[0]));
      if (!place) return true;
      const checked = kind === "corrections" && place.words.some(({ accepted }) => accepted === record.term);
      const change = { id: id++, kind, record, checked, ...texts(kind, record, place) };
      for (const word of place.words) word.changes = [...(word.changes ?? []), change];
      return false;
    });
  }
}

function find(run, text) {
  const joined = textOf(run);
  const start = joined.toLowerCase().indexOf(text.toLowerCase());
  if (start < 0 || !text) return null;
  let offset = 0;
  const words = run.filter((word) => {
    offset += word.text.length + 1;
    return offset > start + 1 && offset - word.text.length - 1 < start + text.length;
  });
  return { words, text: joined.slice(start, start + text.length), after: joined.slice(start + text.length) };
}

/** An inflected name need not hold its term: `Ольгу` is written for `Ольга`. */
function whole(run) {
  return { words: run, text: parted(textOf(run)).core, after: "" };
}

function texts(kind, { term, replaced }, { words, text, after }) {
  if (kind === "suggestions") return { shown: text, other: cased(term, words[0]) };
  // An ending is part of what was written. So is `'s`, if it took the place of a plural.
  const ending = /s$/.test(replaced) && !/s$/.test(term) ? /^(['’]s\b|\p{L}*)/u : /^\p{Script=Latin}*/u;
  return { shown: text + after.match(ending)[0], other: replaced };
}

/** The changes that still stand, in order, each with the range of its words. */
export function standing(words) {
  const found = new Map();
  words.forEach((word, at) => {
    if (!word.changes) return;
    for (const change of word.changes) {
      found.set(change.id, { change, first: found.get(change.id)?.first ?? at, stop: at + 1 });
    }
  });
  return [...found.values()].filter(({ change, first, stop }) => textOf(words.slice(first, stop)).includes(change.shown));
}

export function isDoubtful({ confidence, checked }) {
  return !checked && (confidence ?? 1) < DOUBTFUL_CONFIDENCE;
}

/** The changes that stand and the doubtful words outside them, in order. A doubt has no `change`. */
export function placesToReview(words) {
  const changes = standing(words);
  const covered = new Set(changes.flatMap(({ first, stop }) => words.slice(first, stop)));
  const places = [...changes];
  words.forEach((word, at) => {
    if (isDoubtful(word) && !covered.has(word)) places.push({ first: at, stop: at + 1 });
  });
  return places.sort((a, b) => a.first - b.first);
}

export const leftToReview = ({ words }) => placesToReview(words).filter(({ change }) => !change?.checked).length;

/** The splice for a verdict. An accepted suggestion becomes a correction; a rejected change is gone. */
export function decided(words, { change, first, stop }, isAccepted) {
  let [row, kept] = [words, isAccepted && { ...change, checked: true }];
  let [from, to] = [first, stop];
  if (isAccepted === (change.kind === "suggestions")) {
    const { text, starts, ends } = layoutOf(words);
    const start = starts[first] + Math.max(text.slice(starts[first], ends[stop - 1]).indexOf(change.shown), 0);
    const end = text.startsWith(change.shown, start) ? start + change.shown.length : ends[stop - 1];
    // A term that filled a gap takes its space with it.
    const edit = { from: start - Number(!change.other && text[start - 1] === " "), to: end, text: change.other };
    const splices = rewritten(words, [edit]);
    row = spliced(words, splices);
    [from, to] = [Math.min(first, splices[0]?.first ?? first), Math.max(stop, splices[0]?.stop ?? stop)];
    kept &&= { ...kept, kind: "corrections", shown: change.other, other: change.shown };
  }
  const grown = row.length - words.length;
  const judged = row.slice(from, to + grown).map((word, at) => {
    if (from + at < first || from + at >= stop + grown) return word;
    const changes = [...(word.changes ?? []).filter(({ id }) => id !== change.id), ...(kept ? [kept] : [])];
    return { ...word, checked: true, changes, rejected: isAccepted ? word.rejected : change.record.term };
  });
  return { first: from, stop: to, words: judged };
}
