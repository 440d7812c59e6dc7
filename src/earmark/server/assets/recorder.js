// The Record button. The sound is kept here whatever happens to the live text.
import { isFillingIn, watchEditor } from "./attention.js";
import { byId, clock, onSingleClick } from "./elements.js";
import { onErase, untilErased } from "./erasing.js";
import { termsFor } from "./importing.js";
import { isWorking, openTranscript, transcribe, working } from "./job.js";
import { chosenList, isShared } from "./lists.js";
import { LiveSession } from "./live.js";
import { openMicrophone } from "./microphone.js";
import { pause } from "./player.js";
import { report } from "./problem.js";
import { choose } from "./recordings.js";
import { announce } from "./saving.js";
import { KeyError, askJson } from "./server.js";
import { outcomes } from "./sharing.js";
import { SAMPLE_RATE, Take } from "./takes.js";

// The meter runs from this many decibels under full scale.
const METER_DECIBELS = 60;
let isRecording = false;
let running = null;

async function start() {
  if (isRecording || isWorking()) return;
  setRecording(true);
  byId("problem").textContent = "";
  const [erased, isEditorInUse] = [untilErased(), watchEditor()];
  pause();
  try {
    await termsFor(chosenList());
    // A refused socket does not tell a browser why, so the key is tried here.
    const list = chosenList();
    const { lines } = await askJson("lines", { terms: list.text }).catch((error) => {
      if (error instanceof KeyError) throw error;
      return {};
    });
    const onLost = () => stop("The microphone was disconnected. What it recorded is kept.");
    const stopMicrophone = await openMicrophone(onPiece, onLost);
    if (erased.aborted) {
      await stopMicrophone();
      return setRecording(false);
    }
    const settings = settingsFor(list, lines);
    running = {
      stopMicrophone,
      list,
      style: settings.style,
      take: new Take(() => tell("This browser cannot store the recording as it goes. Keep this tab open.")),
      session: new LiveSession(settings, showUpdate, (reason) => {
        tell(`Live text has stopped: ${reason.replace(/\.$/, "")}. Recording goes on, and all of it is transcribed when you stop.`);
      }),
    };
    showLive(isEditorInUse());
  } catch (error) {
    report(error.message, "sources", !isEditorInUse());
    if (isEditorInUse()) byId("said").textContent = error.message;
    setRecording(false);
  }
}

function onPiece(pcm) {
  if (!running) return;
  running.take.add(pcm);
  followSettings();
  running.session.append(pcm);
  const peak = pcm.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1) / 32768;
  byId("level").value = 1 + (20 * Math.log10(peak)) / METER_DECIBELS;
  byId("live-clock").textContent = clock(running.take.samples / SAMPLE_RATE);
}

/** The server has a shared list's weights. What is not saved there yet goes as lines. */
function settingsFor(list, lines) {
  const isOnServer = isShared(list) && !outcomes.get(list.id)?.error;
  const saved = new Set(isOnServer ? list.base.split("\n") : []);
  const terms = (!isOnServer && lines) || list.text.split("\n").filter((line) => !saved.has(line));
  return { terms, vocabulary: isOnServer ? list.name : null, style: byId("style").value };
}

/** A name that is added while recording counts from then on, once the box is left. */
function followSettings() {
  if (document.activeElement === byId("terms")) return;
  const now = { list: chosenList(), style: byId("style").value };
  if (now.style === running.style && ["id", "text", "base"].every((key) => now.list[key] === running.list[key])) return;
  Object.assign(running, now);
  running.session.configure(settingsFor(now.list));
}

async function stop(warning) {
  if (!running || byId("stop").disabled) return;
  byId("stop").disabled = true;
  byId("stop").textContent = "Finishing…";
  const { stopMicrophone, take, session } = running;
  const [erased, isEditorInUse] = [untilErased(), watchEditor()];
  await stopMicrophone();
  const file = erased.aborted || (await take.finish());
  if (erased.aborted) return;
  const warnings = warning ? [warning] : [];
  running = null;
  choose(file);
  await working(async (job) => {
    job.isEditorInUse = isEditorInUse; // Since Stop was pressed, and not only since the sound was stored.
    job.signal.addEventListener("abort", () => session.abandon());
    // Live text has no speakers: they are told apart over the whole recording.
    if (byId("speakers").value) session.abandon();
    const transcript = await session.finish();
    byId("live").hidden = true;
    job.signal.throwIfAborted();
    if (transcript) await openTranscript(new File([JSON.stringify(transcript)], file.name), file, job, [...warnings, ...session.warnings]);
    else await transcribe(file, job, warnings);
  }, "The recording is kept: press Transcribe to try again.");
  setRecording(false);
  announce();
}

function discard() {
  if (!running) return;
  const { stopMicrophone, take, session } = running;
  running = null;
  session.abandon();
  take.discard();
  byId("live").hidden = true;
  stopMicrophone().then(() => setRecording(false));
}

function setRecording(isOn) {
  isRecording = byId("record").disabled = byId("start").disabled = isOn;
}

/** The browser may have been slow to open the microphone. A transcript that is in use by then stays. */
function showLive(isBesideEditor) {
  for (const id of ["live-note", "live-final", "live-pending"]) byId(id).textContent = "";
  byId("live-clock").textContent = clock(0);
  Object.assign(byId("stop"), { disabled: false, textContent: "Stop" });
  byId("live").hidden = false;
  byId("desk").classList.toggle("shared", isBesideEditor);
  if (isBesideEditor || isFillingIn()) return;
  byId("desk").scrollIntoView({ block: "nearest" });
  byId("stop").focus();
}

function showUpdate({ text: added, pending }) {
  const text = byId("live-text");
  const isAtEnd = text.scrollHeight - text.scrollTop - text.clientHeight < 40;
  if (added) byId("live-final").append(added);
  byId("live-pending").textContent = pending && ` ${pending}`;
  if (isAtEnd) text.scrollTop = text.scrollHeight;
}

function tell(note) {
  byId("live-note").textContent = note;
}

onErase(discard);
onSingleClick(byId("record"), start);
onSingleClick(byId("stop"), () => stop());
addEventListener("beforeunload", (event) => running && event.preventDefault());
