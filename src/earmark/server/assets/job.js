// Transcribing the chosen recording, with its progress. After a reload, the job starts again.
import { watchEditor } from "./attention.js";
import { byId, onSingleClick } from "./elements.js";
import { untilErased } from "./erasing.js";
import { listIsRead, termsFor } from "./importing.js";
import { addTranscript } from "./library.js";
import { chooseList, chosenList, reference } from "./lists.js";
import { report } from "./problem.js";
import { choose, chosenRecording } from "./recordings.js";
import { announce } from "./saving.js";
import { askJson, server, within } from "./server.js";
import { thisTab } from "./settings.js";
import { newId } from "./storage.js";
import { forgetWaiting, keepWaiting, waitingRecordings } from "./waiting.js";

const PROGRESS_MILLISECONDS = 1000;
// The statuses with which the server refuses a request for what is in it.
const REFUSALS = [400, 413, 415, 422];
let cancelling = null;
let isLeaving = false;

export const isWorking = () => Boolean(cancelling);

/** Show progress and Cancel while `work` runs. If it fails, say why, and then `advice`. */
export async function working(work, advice = "") {
  const erased = untilErased();
  cancelling = new AbortController();
  byId("problem").textContent = "";
  showWorking(true);
  const job = newJob(cancelling.signal);
  try {
    await work(job);
  } catch (error) {
    const text = erased.aborted ? "" : `${error.name === "AbortError" ? "" : error.message} ${advice}`.trim();
    report(text, "job-note", !job.isEditorInUse());
    if (job.isEditorInUse()) byId("said").textContent = text;
  }
  cancelling = null;
  showWorking(false);
}

/** A job keeps the list that was chosen when it began. */
function newJob(...signals) {
  return { signal: AbortSignal.any([untilErased(), ...signals]), isEditorInUse: watchEditor(), list: reference(chosenList()) };
}

export async function transcribe(file, job, warnings = []) {
  within(server.maxRecordingBytes, file);
  thisTab.set("job", file.name);
  isLeaving = false;
  const keeping = keepWaiting(file, job);
  let isCutOff = false;
  try {
    const answer = await askForTranscript(file, job);
    await keeping;
    await addTranscript(file.name, { ...answer, warnings: [...warnings, ...answer.warnings] }, file, job);
  } catch (error) {
    await keeping;
    if (job.signal.aborted || REFUSALS.includes(error.status)) await forgetWaiting(file);
    else isCutOff = isLeaving; // A page that is being left sees its request fail.
    throw error;
  } finally {
    if (!isCutOff) thisTab.set("job", null);
    announce();
  }
}

async function askForTranscript(file, { list, signal }) {
  const path = `jobs/${newId()}`;
  const fields = { terms: await termsFor(list), speakers: byId("speakers").value, style: byId("style").value, file };
  const watch = setInterval(async () => {
    const share = await askJson(path).catch(() => null);
    if (share !== null) byId("progress").value = share;
  }, PROGRESS_MILLISECONDS);
  return askJson(path, fields, signal).finally(() => clearInterval(watch));
}

/** From a file of Earmark's JSON. Its `recording` may be missing. */
export async function openTranscript(file, recording, job = newJob(), warnings = []) {
  const answer = await askJson("open", { file: within(server.maxDocumentBytes, file) }, job.signal);
  await addTranscript(file.name, { ...answer, warnings: [...warnings, ...answer.warnings] }, recording, job);
}

/** Start the job that a reload cut off, or else offer the newest recording that has no transcript. */
export async function resume() {
  const [cutOff, erased] = [thisTab.get("job"), untilErased()];
  const waiting = (await waitingRecordings()).find(({ name }) => !cutOff || name === cutOff);
  const file = await waiting?.read();
  if (isWorking() || erased.aborted) return;
  thisTab.set("job", null);
  if (file) choose(file);
  if (file && waiting.list) chooseList(waiting.list.id);
  if (!file) {
    const name = cutOff ?? waiting?.name;
    if (name) report(`${name} was not transcribed, and this browser could not keep it. Choose it again.`, "sources");
  } else if (cutOff) {
    working((job) => transcribe(file, job));
    byId("job-note").textContent = `The page was reloaded, so ${file.name} has been started again.`;
  } else {
    report("This recording was kept, but has no transcript yet. Press Transcribe.", "sources");
  }
  announce();
}

function showWorking(isOn) {
  // The button stays where it is, so that a second click cannot land on Cancel.
  byId("start").setAttribute("aria-disabled", isOn);
  byId("start").textContent = isOn ? "Transcribing…" : "Transcribe";
  byId("working").hidden = !isOn;
  byId("progress").removeAttribute("value");
  byId("job-note").textContent = "";
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (isWorking()) return;
  const file = chosenRecording();
  if (file) working((job) => transcribe(file, job));
  else if (document.activeElement === byId("key")) listIsRead();
  else report("Choose a recording first.");
});
// A short job may be over before the second click, which would start another.
byId("start").addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
onSingleClick(byId("cancel"), () => cancelling?.abort());
addEventListener("beforeunload", (event) => {
  isLeaving = true;
  if (isWorking()) event.preventDefault();
});
