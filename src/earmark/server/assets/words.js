// Plain functions over a row of words. Besides a transcript's fields, a word may have:
//   opens    it starts a sentence
//   space    what stands before it, if that is not one space
//   changes  the corrections and suggestions that it is part of
//   was      what the system wrote here, once a person has changed it
//   checked  a person has accepted or rejected it
//   copied   its text came from a fix to another place, not from a person who looked at this one

export const textOf = (words) => words.map((word) => word.text).join(" ");
export const isDecided = ({ checked, was, copied }) => Boolean(checked) || (was !== undefined && !copied);
export const speakersOf = (words) => [...new Set(words.map((word) => word.speaker).filter(Boolean))];

/** `“Acme's,”` is the lead `“`, the core `Acme` and the trail `'s,”`. */
export function parted(text) {
  const [, lead, core, trail] = text.match(/^([\p{Ps}\p{Pi}"'¿¡]*)(.*?)((?:['’]s)?[\p{Pe}\p{Pf}"'.,;:?!…—–。，、？！]*)$/su);
  return { lead, core, trail };
}

export function opensLine(words, at) {
  return at === 0 || Boolean(words[at].opens) || opensTurn(words, at);
}

export function opensTurn(words, at) {
  return at === 0 || words[at].speaker !== words[at - 1].speaker;
}

/** The line or turn that holds a word, given `opensLine` or `opensTurn`. */
export function around(words, at, opens) {
  let [first, stop] = [at, at + 1];
  while (!opens(words, first)) first--;
  while (stop < words.length && !opens(words, stop)) stop++;
  return { first, stop };
}

export function linesOf(words) {
  const lines = [];
  for (const [at, word] of words.entries()) {
    if (opensLine(words, at)) lines.push([]);
    lines.at(-1).push(word);
  }
  return lines;
}

/** The splice that makes a range of words read `text`. Those at its ends that stay keep their times. */
export function rewritten({ words, timed }, { first, stop }, text) {
  const texts = text.split(/\s+/).filter(Boolean);
  // A new word takes its time from a neighbour, so one old word is always left in.
  const canTrim = () => stop - first > 1 && texts.length;
  while (canTrim() && words[first].text === texts[0]) [first] = [first + 1, texts.shift()];
  while (canTrim() && words[stop - 1].text === texts.at(-1)) [stop] = [stop - 1, texts.pop()];
  const old = words.slice(first, stop);
  if (texts.length) return { first, stop, words: retimed(old, texts, timed === "words") };
  const { opens, space } = old[0];
  if (!opens || stop === words.length) return { first, stop, words: [] };
  return { first, stop: stop + 1, words: [{ space, ...words[stop], opens }] };
}

function retimed(old, texts, sharesTime) {
  const changes = [...new Set(old.flatMap((word) => word.changes ?? []))];
  const changesIn = (text) => changes.filter(({ shown }) => shown.split(" ").some((part) => text.includes(part)));
  const original = (word) => word.was ?? word.text;
  if (old.length === texts.length) {
    return old.map((word, at) => {
      const text = texts[at];
      return text === word.text ? word : { ...word, text, confidence: null, was: original(word), copied: false, changes: changesIn(text) };
    });
  }
  const { start, speaker, opens, space } = old[0];
  const { end } = old.at(-1);
  const timeAt = (count) => {
    const share = texts.slice(0, count).join("").length / texts.join("").length;
    return Math.round((start + (end - start) * share) * 1000) / 1000;
  };
  return texts.map((text, at) => ({
    text,
    ...(sharesTime ? { start: timeAt(at), end: timeAt(at + 1) } : { start, end }),
    confidence: null,
    speaker,
    changes: changesIn(text),
    ...(at ? { was: "" } : { was: old.map(original).join(" ").trim(), opens, space }),
  }));
}

/** The ranges that spell one of `phrases`, in any case, whatever marks stand round them. The longest wins. */
export function occurrences(words, phrases) {
  const wanted = phrases.map((phrase) => phrase.toLowerCase()).filter(Boolean).sort((a, b) => b.length - a.length);
  const found = [];
  for (let first = 0; first < words.length; first++) {
    for (const phrase of wanted) {
      const stop = first + phrase.split(" ").length;
      const run = words.slice(first, stop);
      const { lead, core, trail } = parted(textOf(run));
      // A name is also found in a compound, as in `Acme-based`.
      const pieces = core.split(run.length > 1 || /[-/]/.test(phrase) ? /$^/ : /([-/])/);
      const at = pieces.findIndex((piece) => piece.toLowerCase() === phrase);
      if (at < 0 || stop > words.length || run.some((word) => word.speaker !== run[0].speaker)) continue;
      const [before, after] = [lead + pieces.slice(0, at).join(""), pieces.slice(at + 1).join("") + trail];
      found.push({ first, stop, before, text: pieces[at], after });
      first = stop - 1;
      break;
    }
  }
  return found;
}

/** A term in lower case takes a capital at the start of a sentence; `iPhone` does not. */
export function cased(text, word) {
  const needsCapital = word.opens && /^\P{L}*\p{Lu}/u.test(word.text) && !/^\S*\p{Lu}/u.test(text);
  return needsCapital ? text.replace(/^./u, (letter) => letter.toUpperCase()) : text;
}
