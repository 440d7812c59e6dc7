// The transcripts in this browser: adding, listing, opening and deleting them.
import { isFillingIn } from "./attention.js";
import { attachChanges } from "./changes.js";
import { focus } from "./cursor.js";
import { draft } from "./draft.js";
import { byId, download, element, noteItems } from "./elements.js";
import { onErase, stopEverything, untilErased } from "./erasing.js";
import { setList } from "./list.js";
import { choose, chosenRecording, describe, hold, keep } from "./recordings.js";
import { allSaved, announce, newId, save, shownAsSaving, store, unsaved } from "./saving.js";
import { thisTab } from "./settings.js";
import * as storage from "./storage.js";
import { forgetTake, isTake } from "./takes.js";
import { forgetWaiting, waitingRecordings } from "./waiting.js";

let listed = "";
// The transcript that was finished while another was in use, until it is opened.
let ready = null;

/** Every transcript is a new one, so that transcribing again destroys no edits. `file` may be missing. */
export async function addTranscript(name, { about, timed, words, warnings = [] }, file, job) {
  job.signal.throwIfAborted();
  const id = newId();
  const recording = file ? describe(file) : { id };
  const transcript = { id, revision: 0, created: Date.now(), name, recording, about, timed, words, warnings, done: [], undone: [] };
  attachChanges(transcript);
  if (file) hold(recording.id, file);
  if (byId("live").hidden && !(draft.transcript && job.isEditorInUse())) {
    draft.open(transcript);
    showDesk();
  } else {
    ready = transcript;
  }
  const erased = untilErased();
  // The words go first: they are small, and the recording may not fit.
  await shownAsSaving(save(transcript).then(() => file && !erased.aborted && keepRecording(transcript, file)));
}

async function keepRecording(transcript, file) {
  if (unsaved.has(transcript)) return; // The recording stays listed as not transcribed.
  const [isKept] = await Promise.all([keep(transcript.recording.id, file), forgetWaiting(file)]);
  if (isKept && isTake(file)) await forgetTake(file.lastModified);
  if (!isKept && draft.transcript === transcript) {
    byId("notes").append(noteItems(["This browser has no room to keep the recording, so it may ask for it again."]));
  }
  announce();
}

function showDesk() {
  if (isFillingIn()) return;
  // On a narrow screen, the transcript is below the form.
  byId("desk").scrollIntoView({ block: "nearest" });
  focus();
}

async function open(id) {
  await allSaved();
  draft.open([...unsaved].find((each) => each.id === id) ?? (await storage.get("transcripts", id)) ?? null);
  showDesk();
}

/** Open what this tab had open, or else the newest. */
export async function restore() {
  const shelf = await newestFirst();
  const last = shelf.find(({ id }) => id === thisTab.get("open")) ?? shelf[0];
  const transcript = last && (await storage.get("transcripts", last.id));
  if (transcript && !draft.transcript) draft.open(transcript);
  await list();
}

async function newestFirst() {
  const entries = new Map([...(await storage.values("shelf")), ...unsaved].map((entry) => [entry.id, entry]));
  return [...entries.values()].filter(({ isWaiting }) => !isWaiting).sort((a, b) => b.created - a.created);
}

async function list() {
  const shelf = await newestFirst();
  const waiting = (await waitingRecordings()).filter(({ name }) => name !== thisTab.get("job"));
  if (ready?.id === draft.transcript?.id) ready = null;
  byId("ready").hidden = !shelf.some(({ id }) => id === ready?.id);
  byId("ready").title = ready?.name ?? "";
  // Each edit is announced, and most leave this as it is.
  const contents = JSON.stringify([[...shelf, ...waiting].map(({ id, created }) => [id, created]), draft.transcript?.id]);
  if (contents === listed) return;
  listed = contents;
  byId("shelf").replaceChildren(...waiting.map(waitingItem), ...shelf.map(transcriptItem));
}

function transcriptItem(entry) {
  const date = new Date(entry.created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const made = item(entry.name, date, () => open(entry.id), async () => {
    if (draft.transcript?.id === entry.id) draft.open(null);
    await allSaved();
    for (const each of unsaved) if (each.id === entry.id) unsaved.delete(each);
    await storage.removeEntry(entry);
  });
  made.firstChild.setAttribute("aria-current", entry.id === draft.transcript?.id);
  return made;
}

function waitingItem({ name, read, remove }) {
  const withFile = (use) => async () => {
    const file = await read();
    if (file) use(file);
    else byId("problem").textContent = `This browser could not keep ${name}. Choose it again.`;
  };
  const made = item(name, "Not transcribed yet", withFile(choose), async () => {
    if (chosenRecording()?.name === name) choose(null);
    await remove();
  });
  made.lastChild.before(element("button", "Download", { className: "link", onclick: withFile((file) => download(file, name)) }));
  return made;
}

function item(name, detail, onOpen, remove) {
  const onclick = () => confirm(`Delete “${name}” from this browser?`) && deleting(remove);
  return element("li", [
    element("button", [name, element("small", detail)], { onclick: onOpen }),
    element("button", "✕", { className: "link", ariaLabel: `Delete ${name}`, title: "Delete", onclick }),
  ]);
}

async function deleting(remove) {
  await remove().catch((error) => (byId("problem").textContent = `It could not be deleted: ${error.message}`));
  announce();
}

byId("ready").addEventListener("click", () => open(ready.id));
byId("delete-all").addEventListener("click", () => {
  if (!confirm("Stop all work, and delete the list and every transcript and recording from this browser?")) return;
  deleting(async () => {
    stopEverything();
    setList("");
    await allSaved();
    await storage.clear();
  });
});
onErase(() => {
  draft.open(null);
  for (const id of ["term-notes", "problem"]) byId(id).replaceChildren();
});
store.addEventListener("change", list);
draft.on("open", list);
