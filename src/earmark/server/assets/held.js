// Asking the server about the open transcript. It knows the rules of times, paragraphs and names.
import { standing } from "./changes.js";
import { draft } from "./draft.js";
import { listText } from "./list.js";
import { ask } from "./server.js";
import { BREAK } from "./words.js";

export function askAbout(path, fields = {}) {
  const { about, timed, words } = draft.transcript;
  const changes = standing(words).map(({ change }) => change);
  const records = (kind) => {
    const found = changes.filter((change) => change.kind === kind).map(({ record }) => record);
    return found.length ? [...(about[kind] ?? []), ...found].sort((a, b) => a.start - b.start) : about[kind];
  };
  // A term that was accepted and then edited away is accepted no longer.
  const accepted = new Set(changes.filter(({ checked }) => checked).map(({ id }) => id));
  const held = {
    about: { ...about, corrections: records("corrections"), suggestions: records("suggestions") },
    timed,
    words: words.map(({ changes, ...word }) => ({ ...word, accepted: changes?.find(({ id }) => accepted.has(id))?.record.term })),
  };
  return ask(path, { ...fields, terms: listText(), file: new File([JSON.stringify(held)], "held.json") });
}

/** Version 0.3.0 stored no paragraphs. Until the server gives them, each turn is one. */
async function addParagraphs() {
  const { transcript, words } = draft;
  if (!transcript || transcript.hasParagraphs) return;
  const starts = await askAbout("paragraphs").then((answer) => answer.json(), () => null);
  if (!starts) return;
  if (draft.words !== words) return addParagraphs();
  const openers = new Set(starts.map((at) => words[at]));
  // The steps to undo have their own copies of the words.
  const times = new Set(transcript.timed === "words" ? starts.map((at) => words[at].start) : []);
  const laidOut = (row) => row.map((word) => (openers.has(word) || (word.opens && times.has(word.start)) ? { ...word, space: BREAK } : word));
  const [done, undone] = [transcript.done, transcript.undone].map((steps) => {
    return steps.map((step) => step.map((splice) => ({ ...splice, words: laidOut(splice.words) })));
  });
  draft.update({ words: laidOut(words), done, undone, hasParagraphs: true });
}

draft.on("open", addParagraphs);
