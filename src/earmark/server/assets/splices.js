// Turning changes of the text into changes of the row of words.
// A splice puts `words` in place of those from `first` to `stop`. Splices are in order, and apart.
import { BREAK, layoutOf, opensParagraph, original, parted, spaceBefore, textOf } from "./words.js";

export function spliced(words, splices) {
  const result = [];
  let done = 0;
  for (const splice of splices) {
    while (done < splice.first) result.push(words[done++]);
    for (const word of splice.words) result.push(word);
    done = splice.stop;
  }
  return result.concat(words.slice(done));
}

/** The splices that put each edit's `text` in place of its stretch. `isByHand` if a person saw each place. */
export function rewritten(words, edits, isByHand = false) {
  const layout = layoutOf(words);
  const groups = [];
  for (const edit of edits) {
    // A space belongs to the word after it.
    const last = layout.wordAt(edit.to + Number(!/\S$/.test(edit.text)));
    const [first, stop] = [layout.wordAt(edit.from), Math.min(last + 1, words.length)];
    if (first < groups.at(-1)?.stop) groups.at(-1).stop = stop;
    else groups.push({ first, stop, edits: [] });
    groups.at(-1).edits.push(edit);
  }
  const splices = groups.map(({ first, stop, edits }) => {
    let [text, done] = ["", layout.ends[first - 1] ?? 0];
    for (const edit of edits) [text, done] = [text + layout.text.slice(done, edit.from) + edit.text, edit.to];
    text += layout.text.slice(done, layout.ends[stop - 1]);
    const tokens = (text.match(/\s*\S+|\s+/g) ?? []).map((each) => ({ space: each.match(/^\s*/)[0], text: each.trimStart() }));
    // With no word at all, an empty one keeps the speaker and the time.
    if (!tokens.length && stop - first === words.length) tokens.push({ space: "", text: "" });
    return splice(words, { first, stop }, tokens, layout.ends[first] <= edits[0].from, isByHand);
  });
  return splices.filter(({ first, stop, words }) => words.length || stop > first);
}

/** The words at each end that stay are kept. If the first lies before the edit, it is tried first. */
function splice(words, { first, stop }, tokens, isFirstUntouched, isByHand) {
  const old = words.slice(first, stop);
  const most = Math.min(old.length, tokens.length);
  const isSame = (at) => old.at(at).text === tokens.at(at).text;
  let [head, tail] = [Number(isFirstUntouched && most > 0 && isSame(0)), 0];
  while (head + tail < most && isSame(-1 - tail)) tail++;
  while (head + tail < most && isSame(head)) head++;
  const [replaced, added] = [old, tokens].map((each) => each.slice(head, each.length - tail));
  const [before, after] = [words[first + head - 1], words[stop - tail]];
  const isBeforeNext = !before || (added[0]?.space.includes(BREAK) && after && !tokens.at(-tail).space.includes(BREAK));
  const neighbour = (isBeforeNext ? after : before) ?? { start: 0, end: 0, speaker: null };
  const row = [...old.slice(0, head), ...typed(replaced, added, neighbour, isByHand), ...old.slice(old.length - tail)];
  if (tail && !added.length && replaced.some((word) => word.opens)) row[head] = { ...row[head], opens: true };

  // A paragraph has one speaker, so one that is joined to the last takes its speaker.
  let speaker = (words[first - 1] ?? row[0])?.speaker;
  const made = row.map((word, at) => {
    const { space } = tokens[at];
    if (space.includes(BREAK)) speaker = word.speaker;
    const was = at < head ? first + at : stop - row.length + at;
    return word === words[was] && space === spaceBefore(words, was) && word.speaker === speaker ? word : { ...word, space, speaker };
  });
  while (stop < words.length && !opensParagraph(words, stop) && words[stop].speaker !== speaker) made.push({ ...words[stop++], speaker });
  // The paragraph after it stays one, even if it now has the same speaker.
  if (stop < words.length && words[stop].speaker === speaker && words[stop - 1].speaker !== speaker) made.push({ ...words[stop++], space: BREAK });
  while (made.length && first < stop && made[0] === words[first]) [first] = [first + 1, made.shift()];
  while (made.length && first < stop && made.at(-1) === words[stop - 1]) [stop] = [stop - 1, made.pop()];
  return { first, stop, words: made };
}

/** New words, with the old ones shared out among them in order. */
function typed(old, tokens, neighbour, isByHand) {
  const changes = [...new Set(old.flatMap((word) => word.changes ?? []))];
  const place = (at) => (at * old.length) / tokens.length;
  return tokens.map(({ text }, at) => {
    const own = old.slice(Math.ceil(place(at)), Math.ceil(place(at + 1)));
    if (old.length === tokens.length && own[0].text === text) return own[0];
    const { start, end, speaker } = own[0] ?? old[Math.floor(place(at))] ?? neighbour;
    return {
      ...own[0], text, start, end: own.at(-1)?.end ?? end, speaker, confidence: null,
      heard: own.flatMap(({ text, start, end, space, opens, heard }) => heard ?? { text, start, end, space, opens }),
      was: own.map(original).join(" ").trim(),
      // A comma that is added says nothing of the word.
      checked: own.some((word) => word.checked) || (isByHand && parted(textOf(own)).core !== parted(text).core),
      changes: changes.filter(({ shown }) => shown.split(" ").some((part) => text.includes(part))),
    };
  });
}
