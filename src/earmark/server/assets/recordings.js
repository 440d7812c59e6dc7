// The recording that is chosen, and the open transcript's: kept, made playable, or asked for again.
import { draft } from "./draft.js";
import { byId, noteItems, size } from "./elements.js";
import { onErase } from "./erasing.js";
import { ask, server, within } from "./server.js";
import * as storage from "./storage.js";

// A larger one would take long to copy, and could use up the room that the edits need.
const MOST_BYTES_KEPT = 500e6;
// Of a video or any other container, a browser may play one track only, or none, without an error.
const PLAIN_AUDIO = /\.(flac|m4a|mp3|oga|ogg|opus|wav)$/i;
const LENGTH_TOLERANCE_SECONDS = 1;
const PREPARING = "Preparing the sound for this browser…";
const player = byId("player");
// Those given in this tab, by id, whether or not they could be kept.
const atHand = new Map();
let chosen = null;
// Until a person chooses one, the open transcript's recording is the one to transcribe again.
let isChosenByHand = false;
let shown = null;

export const chosenRecording = () => chosen;
export const isRecordingChosenByHand = () => isChosenByHand;
export const describe = ({ name, size, lastModified }) => ({ id: `${size} ${lastModified} ${name}`, name, size });

export async function recordingOf({ id }) {
  // A tab, or a private window's database, holds only a link to a file, which may have been moved.
  for (const file of [atHand.get(id), await storage.get("recordings", id)]) {
    if (await file?.slice(0, 1).arrayBuffer().catch(() => null)) return file;
  }
  return undefined;
}

export function choose(file, isByHand = Boolean(file)) {
  [chosen, isChosenByHand] = [file, isByHand];
  byId("recording-name").textContent = file?.name ?? "Drop audio or video";
  byId("recording-hint").textContent = file ? `${size(file.size)} · click to change` : "or click to choose a file";
  byId("recording-zone").classList.toggle("filled", Boolean(file));
  if (isByHand) byId("problem").textContent = "";
}

/** A file that a person gave. It may be the one that the open transcript lacks. */
export function receive(file) {
  choose(file);
  const wanted = draft.transcript?.recording;
  if (!byId("missing").hidden && wanted?.size === file.size && wanted.name === file.name) attach(file);
}

export function offerAsMissing(file) {
  const { name, size: bytes } = draft.transcript.recording;
  const isSame = !bytes || bytes === file.size;
  if (isSame || confirm(`This does not look like ${name} (${size(bytes)}). Use it anyway?`)) attach(file);
}

export function hold(id, file) {
  atHand.set(id, file);
  if (file === chosen) isChosenByHand = false;
}

/** Whether the browser has kept it. */
export async function keep(id, file) {
  if (file.size > MOST_BYTES_KEPT) return false;
  return storage.put("recordings", id, file).then(() => true, () => false);
}

async function attach(file) {
  const { id } = draft.transcript.recording;
  hold(id, file);
  await Promise.all([show(draft.transcript.recording), keep(id, file)]);
}

async function show(recording) {
  shown = { ...recording };
  const now = shown;
  setSource(null);
  byId("missing").hidden = true;
  if (!recording) return isChosenByHand || choose(null);
  // Both are asked for at once, or the second would wait while the recording is being stored.
  const [file, copy] = await Promise.all([recordingOf(recording), storage.get("recordings", [recording.id, "playable"])]);
  if (shown !== now) return;
  Object.assign(now, { file, hasCopy: Boolean(copy), playsCopy: Boolean(copy) });
  if (!isChosenByHand) choose(file ?? null, false);
  setSource(copy ?? file);
  byId("missing").hidden = Boolean(copy ?? file);
  byId("missing-text").textContent = recording.size
    ? `To listen, choose ${recording.name} again. This browser could not keep it.`
    : "To listen, choose this transcript's recording.";
  if (file && !PLAIN_AUDIO.test(file.name)) useCopy();
}

function setSource(blob) {
  URL.revokeObjectURL(player.src);
  player.hidden = !blob;
  if (blob) player.src = URL.createObjectURL(blob);
  else player.removeAttribute("src");
  player.load();
}

/** The server can decode whatever it transcribed, so it makes a copy that any browser plays. */
async function useCopy() {
  const now = shown;
  if (!now.file || now.hasCopy) return;
  now.hasCopy = true;
  // Not among the notes, since the words would move when it went.
  byId("said").textContent = PREPARING;
  try {
    const copy = await (await ask("playable", { file: within(server.maxRecordingBytes, now.file) })).blob();
    if (shown !== now) return;
    const { currentTime, paused } = player;
    now.playsCopy = true;
    setSource(copy);
    player.currentTime = currentTime;
    if (!paused) player.play().catch(() => {});
    await keep([now.id, "playable"], copy);
  } catch (error) {
    if (shown === now) byId("notes").append(noteItems([`The sound could not be prepared for this browser. ${error.message}`]));
  } finally {
    if (byId("said").textContent === PREPARING) byId("said").textContent = "";
  }
}

player.addEventListener("error", () => {
  if (shown.playsCopy) byId("notes").append(noteItems(["This browser cannot play the sound."]));
  else useCopy();
});
player.addEventListener("loadedmetadata", () => {
  // A browser that gets the length wrong would also seek to the wrong words.
  const expected = draft.transcript?.about.duration;
  if (expected && Math.abs(player.duration - expected) > LENGTH_TOLERANCE_SECONDS) useCopy();
});
byId("again").addEventListener("change", () => {
  offerAsMissing(byId("again").files[0]);
  byId("again").value = "";
});
onErase(() => {
  atHand.clear();
  choose(null);
});
draft.on("open", () => {
  const recording = draft.transcript?.recording;
  if (recording?.id !== shown?.id) show(recording);
});
