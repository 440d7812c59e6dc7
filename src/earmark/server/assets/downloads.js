// Downloads. Each is written by the server when it is asked for, from the words as they stand.
import { draft } from "./draft.js";
import { byId, download, element } from "./elements.js";
import { askAbout } from "./held.js";
import { recordingOf } from "./recordings.js";
import { server } from "./server.js";
import { speakersOf } from "./words.js";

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

async function save(format) {
  const { name, timed } = draft.transcript;
  // A transcript that was renamed may have a full stop in its name.
  const ending = name.match(/\.\w+$/)?.[0].toLowerCase();
  const stem = [".json", ...server.recordingSuffixes.split(" ")].includes(ending) ? name.slice(0, -ending.length) : name;
  const timestamps = Boolean(timed) && byId("timestamps").checked;
  download(await (await askAbout("export", { format, stem, timestamps })).blob(), `${stem}.${format}`);
}

async function saveRecording() {
  const file = await recordingOf(draft.transcript.recording);
  if (!file) throw new Error("This browser does not have the recording.");
  download(file, file.name);
}

export function openMenu() {
  menu.open = true;
  items.get("docx").focus();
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
byId("downloads").prepend(...items.values(), item("The recording", "", saveRecording));

draft.on("words", () => {
  for (const format of NEEDING_TIMES) items.get(format).hidden = !draft.transcript?.timed;
  byId("timestamps").parentElement.hidden = !draft.transcript?.timed;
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
