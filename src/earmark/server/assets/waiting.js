// Recordings that have no transcript yet: takes from the microphone, and files whose job did not end.
import { describe, keep, recordingOf } from "./recordings.js";
import * as storage from "./storage.js";
import { forgetTake, isTake, nameOfTake, readTake, unfinishedTakes } from "./takes.js";

const entryOf = (recording) => ({ id: `waiting ${recording.id}`, name: recording.name, recording, isWaiting: true });

/** The entry goes first, so that a file that does not fit is still named afterwards. */
export async function keepWaiting(file, { list, signal }) {
  const isKeptAsTake = isTake(file) && (await unfinishedTakes()).includes(file.lastModified);
  if (isKeptAsTake || signal.aborted) return;
  const entry = { ...entryOf(describe(file)), created: Date.now(), list };
  await storage.put("shelf", entry.id, entry).catch(() => {}); // The job can run without it.
  if (!signal.aborted) await keep(entry.recording.id, file);
}

export const forgetWaiting = (file) => storage.removeEntry(entryOf(describe(file))).catch(() => {});

/** Newest first. `read` gives the file, if the browser has it. */
export async function waitingRecordings() {
  const takes = (await unfinishedTakes()).map((take) => {
    return { name: nameOfTake(take), created: take, read: () => readTake(take), remove: () => forgetTake(take) };
  });
  const files = (await storage.values("shelf")).filter(({ isWaiting }) => isWaiting).map((entry) => {
    return { ...entry, read: () => recordingOf(entry.recording), remove: () => storage.removeEntry(entry) };
  });
  return [...takes, ...files].sort((a, b) => b.created - a.created);
}
