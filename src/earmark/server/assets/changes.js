// Corrections and suggestions, tied to their words so that they follow edits.
// Each has `shown`, its text as it stands, and `other`, what stands if it is rejected or accepted.
import { cased, parted, rewritten, textOf } from "./words.js";

// Of Parakeet's words for 70 read sentences, those under this held two thirds of its errors,
// and six in ten of them were wrong.
const DOUBTFUL_CONFIDENCE = 0.7;

/** Move a new transcript's changes onto its words. Any that match no words stay in `about`. */
export function attachChanges({ about, words, timed }) {
  const middle = (at) => (words[at].start + words[at].end) / 2;
  const byTime = [...words.keys()].sort((a, b) => middle(a) - middle(b));
  const during = ({ start, end }) => {
    if (timed !== "words") return byTime.filter((at) => !timed || (words[at].start < end && start < words[at].end));
    let [first, stop] = [0, byTime.length];
    while (first < stop) {
      const half = (first + stop) >> 1;
      if (middle(byTime[half]) < start) first = half + 1;
      else stop = half;
    }
    while (stop < byTime.length && middle(byTime[stop]) <= end) stop++;
    return byTime.slice(first, stop);
  };
  let id = 0;
  for (const kind of ["corrections", "suggestions"]) {
    about[kind] &&= about[kind].filter((record) => {
      // Where two people talk at once, each has words at that time.
      const runs = [...Map.groupBy(during(record).map((at) => words[at]), (word) => word.speaker).values()];
      const text = kind === "corrections" ? record.term : record.replaced;
      const place = runs.map((run) => find(run, text)).find(Boolean) ?? (timed === "words" && runs[0] && whole(runs[0]));
      if (!place) return true;
      const change = { id: id++, kind, record, ...texts(kind, record, place) };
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
    for (const change of word.changes ?? []) {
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
export function decided({ words, timed }, { change, first, stop }, isAccepted) {
  let row = words.slice(first, stop).map((word) => {
    return { ...word, checked: true, changes: word.changes?.filter(({ id }) => id !== change.id) };
  });
  let kept = isAccepted && { ...change, checked: true };
  if (isAccepted === (change.kind === "suggestions")) {
    const text = textOf(row).replace(change.shown, () => change.other);
    const splice = rewritten({ words: row, timed }, { first: 0, stop: row.length }, text);
    row = row.toSpliced(splice.first, splice.stop - splice.first, ...splice.words);
    kept &&= { ...kept, kind: "corrections", shown: change.other, other: change.shown };
  }
  if (kept) row = row.map((word) => ({ ...word, changes: [...(word.changes ?? []), kept] }));
  return { first, stop, words: row };
}
