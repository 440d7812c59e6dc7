// Making the edits of a list's lines to the server's entries, whose ids and weights no line shows.
import { counted } from "./elements.js";
import { folded, isTerm, partsOf } from "./lists.js";

// A line that changes by no more than this many letters is taken for the same term, spelt better.
const MOST_LETTERS_RESPELT = 2;
// More than this is more likely a slip, such as a paste over everything, and a shared list has no undo.
const MOST_REMOVED_UNASKED = 10;

export const lineOf = ({ text, sounds_like }) => [text, ...sounds_like].join(" | ");
const keyOf = (line) => folded(partsOf(line)[0]);

/** The terms of a text, by their keys. */
function termsOf(text) {
  const groups = Map.groupBy(text.split("\n").filter(isTerm), keyOf);
  return new Map([...groups].map(([key, lines]) => {
    const aliases = new Set(lines.flatMap((line) => partsOf(line).slice(1)).filter(Boolean));
    return [key, { text: partsOf(lines[0])[0], sounds_like: [...aliases], lines }];
  }));
}

export const entriesOf = (text) => [...termsOf(text).values()].map(({ text, sounds_like }) => ({ text, sounds_like }));

/**
 * Do to `entries` what made `edited` of `base`. The entries may have changed since `base` showed them.
 * Gives the `terms` that stay, the `newLines` to add, and what would be `lost` that the user may not mean to lose.
 */
export function revised(entries, base, edited) {
  const [before, after] = [termsOf(base), termsOf(edited)];
  const stored = new Set(entries.map((entry) => keyOf(lineOf(entry))));
  const [gone, come] = [[...before.keys()].filter((key) => !after.has(key)), [...after.keys()].filter((key) => !before.has(key))];
  gone.forEach((key, at) => {
    if (!come[at] || stored.has(come[at]) || !isRespelt(key, come[at])) return;
    after.set(key, after.get(come[at])).delete(come[at]);
  });
  const lost = [];
  const terms = entries.flatMap((entry) => {
    const key = keyOf(lineOf(entry));
    const [old, now] = [before.get(key), after.get(key)];
    const unseen = entry.sounds_like.filter((alias) => !old?.sounds_like.includes(alias));
    if (!old && !now) return [entry];
    if (!now) {
      const hidden = [entry.id && "id", entry.weight !== 1 && "weight", unseen.length && "new alias"].filter(Boolean);
      if (hidden.length) lost.push(`“${entry.text}”, with its ${hidden.join(" and ")}`);
      return [];
    }
    const aliases = now.sounds_like.filter((alias) => entry.sounds_like.includes(alias) || !old?.sounds_like.includes(alias));
    return [{ ...entry, text: old && old.text !== now.text ? now.text : entry.text, sounds_like: [...new Set([...aliases, ...unseen])] }];
  });
  if (entries.length - terms.length > MOST_REMOVED_UNASKED) lost.unshift(counted(entries.length - terms.length, "term"));
  // A term that someone else removed stays away, unless it was edited here.
  const added = [...after].filter(([key, now]) => !stored.has(key) && !(before.has(key) && lineOf(before.get(key)) === lineOf(now)));
  return { terms, lost, newLines: added.flatMap(([, { lines }]) => lines) };
}

function isRespelt(old, now) {
  const shortest = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start] === now[start]) start++;
  while (start + end < shortest && old.at(-1 - end) === now.at(-1 - end)) end++;
  const changed = Math.max(old.length, now.length) - start - end;
  return changed <= MOST_LETTERS_RESPELT && 2 * changed < start + end;
}
