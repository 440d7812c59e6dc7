// Downloads. Each is written by the server when it is asked for, from the words as they stand.
import { standing } from "./changes.js";
import { draft } from "./draft.js";
import { byId, download, element } from "./elements.js";
import { recordingOf } from "./recordings.js";
import { ask } from "./server.js";
import { linesOf, speakersOf, textOf } from "./words.js";

const FORMATS = {
  docx: "Word",
  txt: "Plain text",
  srt: "Subtitles",
  vtt: "Web subtitles",
  tsv: "Spreadsheet",
  json: "Everything, to open again",
  rttm: "Who spoke when",
};
const NEEDING_TIMES = ["srt", "vtt", "tsv", "rttm"];
const menu = byId("download-menu");

/** Earmark's JSON for a transcript with its edits. */
function edited({ about, timed, words }) {
  const changes = standing(words).map(({ change }) => change);
  const records = (kind) => {
    const found = changes.filter((change) => change.kind === kind).map(({ record }) => record);
    return found.length ? [...(about[kind] ?? []), ...found].sort((a, b) => a.start - b.start) : about[kind];
  };
  const segment = (line) => ({ text: textOf(line), start: line[0].start, end: line.at(-1).end, speaker: line[0].speaker });
  return {
    ...about,
    text: words.map(({ text, space = " " }, at) => (at ? space : "") + text).join(""),
    words: timed === "words" ? words.map(({ text, start, end, confidence, speaker }) => ({ text, start, end, confidence, speaker })) : null,
    segments: timed ? linesOf(words).map(segment) : null,
    corrections: records("corrections"),
    suggestions: records("suggestions"),
  };
}

async function save(format) {
  const stem = draft.transcript.name.replace(/\.\w+$/, "");
  const file = new File([JSON.stringify(edited(draft.transcript))], `${stem}.json`);
  download(await (await ask("export", { file, format })).blob(), `${stem}.${format}`);
}

async function saveRecording() {
  const file = await recordingOf(draft.transcript.recording);
  if (!file) throw new Error("This browser does not have the recording.");
  download(file, file.name);
}

function item(label, hint, act) {
  const onclick = async () => {
    menu.open = false;
    menu.querySelector("summary").focus();
    byId("alert").textContent = "";
    await act().catch((error) => (byId("alert").textContent = `Nothing was downloaded. ${error.message}`));
  };
  return element("button", [`${label} `, element("small", hint)], { onclick });
}

const items = new Map(Object.entries(FORMATS).map(([format, label]) => [format, item(label, `.${format}`, () => save(format))]));
byId("downloads").append(...items.values(), item("The recording", "", saveRecording));

draft.on("words", () => {
  for (const format of NEEDING_TIMES) items.get(format).hidden = !draft.transcript?.timed;
  items.get("rttm").hidden ||= !speakersOf(draft.words).length;
});
document.addEventListener("click", ({ target }) => {
  if (!menu.contains(target)) menu.open = false;
});
menu.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
