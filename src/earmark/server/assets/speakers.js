// The dialog that renames a speaker, or gives words to another.
import { selectedWords } from "./cursor.js";
import { draft } from "./draft.js";
import { byId, element } from "./elements.js";
import { around, opensParagraph, opensSentence, opensTurn, spaceBefore, speakersOf } from "./words.js";

const dialog = byId("speaker-dialog");
const speakerNow = () => draft.words[selectedWords().first].speaker;

export function askAboutSpeaker() {
  if (!draft.transcript.timed || !draft.words.length) return; // Files hold speakers only with times.
  const [speaker, all] = [speakerNow(), speakersOf(draft.words)];
  let number = all.length + 1;
  while (all.includes(`Speaker ${number}`)) number++;
  byId("speaker-title").textContent = speaker ?? "Who is speaking?";
  byId("speaker-name").value = speaker ?? "";
  byId("move-to").replaceChildren(
    ...all.filter((name) => name !== speaker).map((name) => element("option", name, { value: name })),
    element("option", "A new speaker", { value: `Speaker ${number}` }),
  );
  const { first, stop } = selectedWords();
  byId("move-what").value = stop - first > 1 ? "selection" : "turn";
  dialog.showModal();
  byId("speaker-name").focus();
  byId("speaker-name").select();
}

function give(ranges, speaker) {
  const { words } = draft;
  const splices = ranges.filter(({ first, stop }) => words.slice(first, stop).some((word) => word.speaker !== speaker)).map(({ first, stop }) => {
    // Paragraphs stay as they are, also where both sides now have the same speaker.
    const row = words.slice(first, stop + 1).map((word, at) => {
      return { ...word, space: spaceBefore(words, first + at), speaker: first + at < stop ? speaker : word.speaker };
    });
    return { first, stop: first + row.length, words: row };
  });
  if (splices.length) draft.edit(splices);
}

export function rename(speaker, name) {
  const { words } = draft;
  const starts = [...words.keys()].filter((at) => words[at].speaker === speaker && opensTurn(words, at));
  give(starts.map((at) => around(words, at, opensTurn)), name);
}

byId("rename-form").addEventListener("submit", (event) => {
  event.preventDefault();
  rename(speakerNow(), byId("speaker-name").value.toWellFormed().trim());
  dialog.close();
});
byId("move-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const { first } = selectedWords();
  const [turn, paragraph, line] = [opensTurn, opensParagraph, opensSentence].map((opens) => around(draft.words, first, opens));
  const ranges = { turn, paragraph, line, rest: { first, stop: turn.stop }, selection: selectedWords() };
  give([ranges[byId("move-what").value]], byId("move-to").value);
  dialog.close();
});
draft.on("open", () => {
  dialog.close();
  byId("change-speaker").hidden = !draft.transcript?.timed;
});
