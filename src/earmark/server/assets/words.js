// Plain functions over a row of words. Besides a transcript's fields, a word may have:
//   opens     it starts a sentence
//   space     what stands before it, if that is not one space. An empty line ends a paragraph
//   changes   the corrections and suggestions that it is part of
//   heard     once it is typed, the timed words that it stands for. The server times it from them,
//             and its own `start` and `end` only say where to play
//   was       the text of those words
//   checked   a person has accepted, rejected or typed it
//   rejected  the term that they turned down here
// The last word's text is empty if the transcript ends in a space, or has no words left.

export const BREAK = "\n\n";
// Scripts without spaces show no edges of words.
const IN_WORD = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]`;
const layouts = new WeakMap();

export const textOf = (words) => words.map((word) => word.text).join(" ");
export const original = (word) => word.was ?? word.text;
export const speakersOf = (words) => [...layoutOf(words).speakers];
// Version 0.3.0 gave a typed word only `was`, and `copied` too if it followed a fix made elsewhere.
export const isDecided = ({ checked, was, heard, copied }) => Boolean(checked) || (was !== undefined && !heard && !copied);

/** `“Acme's,”` is the lead `“`, the core `Acme` and the trail `'s,”`. */
export function parted(text) {
  const [, lead, core, trail] = text.match(/^([\p{Ps}\p{Pi}"'¿¡]*)(.*?)((?:['’]s)?[\p{Pe}\p{Pf}"'.,;:?!…—–。，、？！]*)$/su);
  return { lead, core, trail };
}

export const opensTurn = (words, at) => at === 0 || words[at].speaker !== words[at - 1].speaker;
export const opensParagraph = (words, at) => at === 0 || spaceBefore(words, at).includes(BREAK);
export const opensSentence = (words, at) => Boolean(words[at].opens) || opensParagraph(words, at);

/** The turn, paragraph or sentence that holds a word, given one of the three above. */
export function around(words, at, opens) {
  let [first, stop] = [at, at + 1];
  while (!opens(words, first)) first--;
  while (stop < words.length && !opens(words, stop)) stop++;
  return { first, stop };
}

export function spaceBefore(words, at) {
  const space = words[at].space ?? (at ? " " : "");
  return at && opensTurn(words, at) && !space.includes(BREAK) ? BREAK : space;
}

/** The index of the first of `count` items that passes a test, which all later ones pass too. */
export function bisect(count, test) {
  let [first, stop] = [0, count];
  while (first < stop) {
    const half = (first + stop) >> 1;
    if (test(half)) stop = half;
    else first = half + 1;
  }
  return first;
}

/** The words as one text. A place in it is an offset, and a stretch has `from` and `to`. */
class Layout {
  text = "";
  starts = [];
  ends = [];
  speakers = new Set();

  constructor(words) {
    for (let at = 0; at < words.length; at++) {
      this.text += spaceBefore(words, at);
      this.starts.push(this.text.length);
      this.text += words[at].text;
      this.ends.push(this.text.length);
      if (words[at].speaker && opensTurn(words, at)) this.speakers.add(words[at].speaker);
    }
  }

  /** The word that touches a place, or else the next. */
  wordAt(place) {
    return Math.max(Math.min(bisect(this.ends.length, (at) => this.ends[at] >= place), this.ends.length - 1), 0);
  }

  /** The words that a stretch has letters of, or the one at a caret. */
  wordsIn({ from, to }) {
    const first = this.wordAt(Math.min(from + 1, to));
    return { first, stop: Math.max(bisect(this.starts.length, (at) => this.starts[at] >= to), first + 1) };
  }

  stretchOf({ first, stop }) {
    return { from: this.starts[first], to: this.ends[stop - 1] };
  }
}

/** @returns {Layout} */
export function layoutOf(words) {
  if (!layouts.has(words)) layouts.set(words, new Layout(words));
  return layouts.get(words);
}

/** The stretches of `text` that spell one of `phrases`, with either apostrophe. The longest wins. */
export function matches(text, phrases, { matchCase = false, wholeWords = true } = {}) {
  const patterns = phrases.filter(Boolean).sort((a, b) => b.length - a.length).map((phrase) => {
    return phrase.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/['’]/g, "['’]").replace(/\s+/g, "[^\\S\\n]+");
  });
  if (!patterns.length) return [];
  const source = wholeWords ? `(?<!${IN_WORD})(?:${patterns.join("|")})(?!${IN_WORD})` : patterns.join("|");
  return Array.from(text.matchAll(new RegExp(source, matchCase ? "gu" : "giu")), (found) => {
    return { from: found.index, to: found.index + found[0].length };
  });
}

/** A term in lower case takes a capital at the start of a sentence; `iPhone` does not. */
export function cased(text, word) {
  const needsCapital = word.opens && /^\P{L}*\p{Lu}/u.test(word.text) && !/^\S*\p{Lu}/u.test(text);
  return needsCapital ? text.replace(/^./u, (letter) => letter.toUpperCase()) : text;
}
