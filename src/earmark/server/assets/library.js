// The transcripts in this browser: adding, listing, opening and deleting them.
import { askFor, giveKeys, labelled, nameField } from "./asking.js";
import { isFillingIn } from "./attention.js";
import { attachChanges, leftToReview } from "./changes.js";
import { listFor, listOptions } from "./choosing.js";
import { focus } from "./cursor.js";
import { draft } from "./draft.js";
import { byId, clock, download, element, noteItems } from "./elements.js";
import { onErase, stopEverything, untilErased } from "./erasing.js";
import { allLists, chooseList, isShared, listOf, lists, readList, reference } from "./lists.js";
import { report } from "./problem.js";
import { choose, chosenRecording, describe, hold, isRecordingChosenByHand, keep } from "./recordings.js";
import { allSaved, announce, save, shownAsSaving, store, unsaved } from "./saving.js";
import { server } from "./server.js";
import { thisTab } from "./settings.js";
import { hasUnsentEdits } from "./sharing.js";
import * as storage from "./storage.js";
import { forgetTake, isTake } from "./takes.js";
import { forgetWaiting, waitingRecordings } from "./waiting.js";

const summaries = new Map();
let rows = new Map();
let listed = "";
let listings = 0;
// The transcript that was finished while another was in use, until it is opened.
let ready = null;

/** Every transcript is a new one, so that transcribing again destroys no edits. `file` may be missing. */
export async function addTranscript(name, { about, timed, words, warnings = [] }, file, job) {
  job.signal.throwIfAborted();
  const id = storage.newId();
  const recording = file ? describe(file) : { id };
  const transcript = { id, revision: 0, created: Date.now(), name, list: job.list, recording, about, timed, words, warnings, done: [], undone: [] };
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

async function latest(id) {
  await allSaved();
  return [...unsaved, draft.transcript].find((each) => each?.id === id) ?? (await storage.get("transcripts", id));
}

async function open(id) {
  draft.open((await latest(id)) ?? null);
  // Its list comes to the form with its recording, unless the form is in use for another.
  if (draft.transcript && !isRecordingChosenByHand() && !byId("record").disabled) chooseList(listOf(draft.transcript).id);
  showDesk();
}

/** Open what this tab had open, or else the newest. */
export async function restore() {
  const shelf = await newestFirst();
  const last = shelf.find(({ id }) => id === thisTab.get("open")) ?? shelf[0];
  const transcript = last && (await storage.get("transcripts", last.id));
  if (transcript && !draft.transcript) {
    draft.open(transcript);
    if (!thisTab.get("chosen")) chooseList(listOf(transcript).id);
  }
  await list();
}

async function newestFirst() {
  const entries = new Map([...(await storage.values("shelf")), ...unsaved].map((entry) => [entry.id, entry]));
  return [...entries.values()].filter(({ isWaiting }) => !isWaiting).sort((a, b) => b.created - a.created);
}

async function list() {
  const turn = ++listings;
  const shelf = await newestFirst();
  const waiting = (await waitingRecordings()).filter(({ name }) => name !== thisTab.get("job"));
  for (const entry of shelf) summaries.set(entry.id, await summaryOf(entry));
  if (turn !== listings) return;
  if (ready?.id === draft.transcript?.id) ready = null;
  byId("ready").hidden = !shelf.some(({ id }) => id === ready?.id);
  byId("ready").title = ready?.name ?? "";
  // The rows outlast edits, so that a click or the keyboard's place on one is not lost.
  const contents = JSON.stringify([...waiting, ...shelf].map(({ id, created }) => [id, created]));
  if (contents !== listed) {
    rows = new Map(shelf.map((entry) => [entry.id, transcriptItem(entry)]));
    byId("shelf").replaceChildren(...waiting.map(waitingItem), ...rows.values());
  }
  listed = contents;
  for (const entry of shelf) label(rows.get(entry.id), entry.name, dateOf(entry));
  describeRows();
}

/** Worked out once for each revision, whichever tab or release stored that. */
async function summaryOf(entry) {
  if (entry.summary) return entry.summary;
  const isOpen = draft.transcript?.id === entry.id && draft.transcript.revision === entry.revision;
  const transcript = entry.words ? entry : isOpen ? draft.transcript : await storage.get("transcripts", entry.id);
  if (!transcript) return undefined;
  const summary = { seconds: transcript.about.duration, list: listOf(transcript), left: leftToReview(transcript) };
  // If it is not kept, it is worked out again.
  if (!entry.words) storage.putSummary(transcript, summary).catch(() => {});
  return summary;
}

function describeRows() {
  const names = new Map(allLists().map(({ id, name }) => [id, name]));
  for (const [id, { firstChild: opener }] of rows) {
    const { seconds, list, left } = summaries.get(id) ?? {};
    const parts = list && [seconds && clock(seconds), names.get(list.id) ?? `${list.name} (deleted)`, left ? `${left} to review` : "Nothing to review"];
    opener.lastChild.textContent = parts?.filter(Boolean).join(" · ") ?? "";
    opener.setAttribute("aria-current", id === draft.transcript?.id);
  }
}

const dateOf = ({ created }) => new Date(created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function transcriptItem(entry) {
  const renaming = element("button", "Rename", { className: "link rename", onclick: () => rename(entry.id) });
  return item(() => open(entry.id), renaming, async () => {
    if (draft.transcript?.id === entry.id) draft.open(null);
    await allSaved();
    for (const each of unsaved) if (each.id === entry.id) unsaved.delete(each);
    await storage.removeEntry(entry);
  });
}

function waitingItem({ name, list, read, remove }) {
  const withFile = (use) => async () => {
    const file = await read();
    if (file) use(file);
    else report(`This browser could not keep ${name}. Choose it again.`, "sources");
  };
  const take = (file) => {
    choose(file);
    if (list) chooseList(list.id);
  };
  const saving = element("button", "Download", { className: "link", onclick: withFile((file) => download(file, name)) });
  const made = item(withFile(take), saving, async () => {
    if (chosenRecording()?.name === name) choose(null);
    await remove();
  });
  label(made, name, "Not transcribed yet");
  return made;
}

function item(onOpen, action, remove) {
  const name = element("span", [], { dir: "auto" });
  const onclick = () => confirm(`Delete “${name.textContent}” from this browser?`) && deleting(remove);
  const opener = element("button", [name, element("small", []), element("small", [])], { onclick: onOpen });
  const made = element("li", [opener, action, element("button", "✕", { className: "link", title: "Delete", onclick })]);
  giveKeys(opener, made.querySelector(".rename"), made.lastChild);
  return made;
}

function label({ children: [opener, action, remove] }, name, detail) {
  [opener.children[0].textContent, opener.children[1].textContent] = [name, detail];
  action.ariaLabel = `${action.textContent} ${name}`;
  remove.ariaLabel = `Delete ${name}`;
}

/** Its list can be changed too: one that was opened from a file has whichever was chosen then. */
async function rename(id) {
  const before = await latest(id);
  if (!before) return;
  const [name, chooser, list] = [nameField(before.name), element("select", listOptions()), listOf(before)];
  if (!readList(list.id)) chooser.prepend(new Option(`${list.name} (deleted)`, list.id));
  chooser.value = list.id;
  askFor("Rename the transcript", [labelled("Name", name), labelled("The list that learns its names", chooser)], "Save", async () => {
    const transcript = await latest(id);
    if (!transcript) throw new Error("Another tab has deleted it.");
    Object.assign(transcript, { name: name.value.trim(), list: reference(listFor(chooser.value) ?? list) });
    showName();
    await save(transcript);
  });
}

function showName() {
  const name = draft.transcript?.name ?? "";
  if (byId("title").textContent !== name) byId("title").textContent = name;
}

async function deleting(remove) {
  await remove().catch((error) => report(`It could not be deleted: ${error.message}`));
  announce();
}

byId("ready").addEventListener("click", () => open(ready.id));
byId("delete-all").addEventListener("click", () => {
  const question = ["Stop all work, and delete every list, transcript and recording from this browser?"];
  if (server.storesLists === "true" || allLists().some(isShared)) question.push("The lists on the server stay there.");
  if (allLists().some(hasUnsentEdits)) question.push("Your changes to them that are not saved yet will be lost.");
  if (!confirm(question.join(" "))) return;
  deleting(async () => {
    stopEverything();
    await allSaved();
    await storage.clear();
  });
});
onErase(() => {
  draft.open(null);
  summaries.clear();
  for (const id of ["term-notes", "problem"]) byId(id).replaceChildren();
});
lists.addEventListener("change", describeRows);
store.addEventListener("change", list);
draft.on("open", list);
draft.on("words", showName); // Another tab may have renamed it.
