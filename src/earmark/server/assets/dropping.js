// Files may land anywhere on the page, and go where their kind belongs.
import { byId } from "./elements.js";
import { addTermsFrom } from "./importing.js";
import { openTranscript } from "./job.js";
import { report } from "./problem.js";
import { chosenRecording, offerAsMissing, receive } from "./recordings.js";
import { server } from "./server.js";

const RECORDING_SUFFIXES = server.recordingSuffixes.split(" ");
// How Earmark's JSON starts, since its first release.
const TRANSCRIPT = /^\s*\{\s*"format": ?\d+,\s*"system":/;

/** Anything else is read for its terms, so no other kind of file can replace the recording. */
function isRecording({ name, type }) {
  const suffix = name.match(/\.[^.]*$/)?.[0].toLowerCase();
  if (!suffix) return !chosenRecording();
  return RECORDING_SUFFIXES.includes(suffix) || /^(audio|video)\//.test(type);
}

async function isTranscript(file) {
  return /\.json$/i.test(file.name) && TRANSCRIPT.test(await file.slice(0, 100).text().catch(() => ""));
}

async function take(files, isSound) {
  const [recordings, others] = [files.filter(isSound), files.filter((file) => !isSound(file))];
  if (recordings.length) receive(recordings[0]);
  if (recordings.length > 1) report("One recording at a time: took the first.", "sources");
  for (const file of others) {
    if (!(await isTranscript(file))) addTermsFrom(file);
    else await openTranscript(file, recordings[0]).catch((error) => report(error.message, "sources"));
  }
}

// The recording's own chooser takes a file of any ending at its word.
for (const [id, isSound] of Object.entries({ recording: ({ name }) => !/\.json$/i.test(name), documents: () => false })) {
  const chooser = /** @type {HTMLInputElement} */ (byId(id));
  chooser.addEventListener("change", () => {
    take([...chooser.files], isSound);
    chooser.value = "";
  });
}

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    for (const zone of document.querySelectorAll(".zone")) {
      zone.classList.toggle("over", type === "dragover" && zone.contains(event.target));
    }
    if (type !== "drop") return;
    const files = [...event.dataTransfer.files];
    if (byId("missing").contains(event.target) && isRecording(files[0])) offerAsMissing(files[0]);
    else take(files, isRecording);
  });
}
