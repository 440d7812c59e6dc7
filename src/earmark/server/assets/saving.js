// Storing each edit, and keeping tabs in step. No tab's work replaces another's.
import { draft } from "./draft.js";
import { byId } from "./elements.js";
import { onErase } from "./erasing.js";
import { thisTab } from "./settings.js";
import * as storage from "./storage.js";
import { isMidCharacter } from "./typing.js";

// A long transcript takes tens of milliseconds to store, which is too long for every key.
const DELAY_MILLISECONDS = 300;
const otherTabs = new BroadcastChannel("earmark");
const queued = new Set();
let saving = Promise.resolve();
let underWay = 0;
let isBehind = false;
// Stores the edits that are waiting, if there are any.
let flush = null;

/** Has a `change` event when any tab has stored or deleted something. */
export const store = new EventTarget();
/** Those whose last edit the browser refused. They last only as long as the tab. */
export const unsaved = new Set();

export function allSaved() {
  flush?.();
  return saving;
}

export function announce() {
  otherTabs.postMessage(null);
  store.dispatchEvent(new Event("change"));
}

export function save(transcript) {
  if (queued.has(transcript)) return saving;
  queued.add(transcript);
  saving = saving.then(async () => {
    if (!queued.delete(transcript)) return;
    try {
      while (!(await storage.putTranscript(transcript))) branch(transcript);
      unsaved.delete(transcript);
    } catch (error) {
      unsaved.add(transcript);
      byId("alert").textContent = `This browser could not keep “${transcript.name}” (${error.name}). Download it before you leave.`;
    }
    announce();
  });
  return shownAsSaving(saving);
}

function saveSoon() {
  if (flush) return;
  const { transcript } = draft;
  const timer = setTimeout(allSaved, DELAY_MILLISECONDS);
  shownAsSaving(new Promise((resolve) => {
    flush = () => {
      flush = null;
      clearTimeout(timer);
      resolve(save(transcript));
    };
  }));
}

/** Until `work` is done, the page says that it is saving, and asks before it is closed. */
export function shownAsSaving(work) {
  underWay++;
  showState();
  return work.finally(() => {
    underWay--;
    showState();
  });
}

/** Two versions cannot be merged for certain, so both are kept. */
function branch(transcript) {
  const name = transcript.name.replace(/(\.\w+)?$/, " (copy)$1");
  Object.assign(transcript, { id: storage.newId(), revision: 0, name, created: Date.now() });
  byId("alert").textContent = `Another tab changed or deleted this transcript meanwhile. Your version is kept beside it, as “${name}”.`;
  if (transcript !== draft.transcript) return;
  byId("title").textContent = name;
  thisTab.set("open", transcript.id);
}

function showState() {
  byId("saved").textContent = underWay ? "Saving…" : unsaved.has(draft.transcript) ? "Not saved" : "Saved";
}

async function catchUp() {
  store.dispatchEvent(new Event("change"));
  const { transcript } = draft;
  if (!transcript?.revision) return;
  const stored = await storage.get("transcripts", transcript.id);
  const isBusy = underWay || unsaved.has(transcript) || isMidCharacter() || byId("speaker-dialog").open;
  isBehind = transcript === draft.transcript && !(stored?.revision <= transcript.revision);
  if (isBusy || !isBehind) return;
  isBehind = false;
  if (stored) draft.update(stored);
  else draft.open(null);
  byId("said").textContent = "Updated from another tab.";
}

otherTabs.addEventListener("message", catchUp);
// A tab that was asleep has missed the messages.
document.addEventListener("visibilitychange", () => (document.hidden ? allSaved() : catchUp()));
// One that was in the middle of an edit has put them off.
document.addEventListener("focusin", () => isBehind && catchUp());
addEventListener("beforeunload", (event) => {
  flush?.();
  if (underWay || unsaved.size) event.preventDefault();
});
onErase(() => {
  flush?.();
  queued.clear();
  unsaved.clear();
});
draft.on("edit", saveSoon);
draft.on("closing", allSaved);
draft.on("open", () => {
  thisTab.set("open", draft.transcript?.id ?? null);
  byId("alert").textContent = byId("said").textContent = "";
  showState();
});
