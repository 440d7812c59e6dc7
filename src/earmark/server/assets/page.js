// The form: choosing a recording, gathering terms and asking the server.
import { byId, counted, element, noteItems } from "./elements.js";
import { show } from "./transcript.js";

const server = document.body.dataset;
const DOCUMENT = /\.(pdf|docx?|pptx?|xlsx?|csv|tsv|txt|json|srt|vtt|nlp)$/i;
let recording = null;
let cancelling = null;
let reading = Promise.resolve();

async function ask(path, options = {}) {
  // A header cannot hold other characters, and no server's key does.
  const key = byId("key").value.trim().replace(/[^ -~]/g, "?");
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  const response = await fetch(`page/${path}`, { ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer.");
  });
  if (response.status === 401) throw new Error("Enter this server's API key.");
  if (response.ok) return response.json();
  const body = await response.json().catch(() => null);
  throw new Error(body?.error?.message ?? `The server answered ${response.status}.`);
}

function formWith(file, maxBytes) {
  // A browser that is cut off in mid-upload does not show the server's reason.
  if (file.size > maxBytes) throw new Error(`${file.name}: over ${size(maxBytes)}, the limit`);
  const form = new FormData();
  form.append("file", file);
  return form;
}

function size(bytes) {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return `${(bytes / 1e6).toLocaleString("en", { maximumFractionDigits: 1 })} MB`;
}

function choose(file) {
  recording = file;
  byId("recording-name").textContent = file.name;
  byId("recording-hint").textContent = `${size(file.size)} · click or drop to change`;
  byId("recording-zone").classList.add("filled");
  byId("problem").textContent = "";
}

function listed() {
  return byId("terms").value.split("\n").map((line) => line.trim()).filter(Boolean);
}

function countTerms() {
  const own = listed().filter((line) => !line.startsWith("# ")).length;
  const standing = Number(server.standingTerms);
  const parts = [own && counted(own, "term"), standing && `${standing} from the server`];
  byId("term-count").textContent = parts.filter(Boolean).join(" + ");
}

async function addTermsFrom(file) {
  const note = element("li", `Reading ${file.name}…`);
  byId("term-notes").prepend(note);
  try {
    const body = formWith(file, server.maxDocumentBytes);
    const found = await ask("terms", { method: "POST", body });
    const known = new Set(listed().map((line) => line.toLowerCase()));
    const added = found.terms.filter((term) => !known.has(term.toLowerCase()));
    byId("terms").value = [...listed(), ...added].join("\n");
    note.textContent = `${file.name}: added ${counted(added.length, "term")}`;
    note.after(noteItems(found.warnings, found.skipped_terms));
    countTerms();
  } catch (error) {
    note.replaceWith(noteItems([error.message]));
  }
}

function take(files, isDocument) {
  const recordings = [...files].filter((file) => !isDocument(file));
  for (const file of [...files].filter(isDocument)) reading = reading.then(() => addTermsFrom(file));
  if (recordings.length) choose(recordings[0]);
  if (recordings.length > 1) byId("problem").textContent = "One recording at a time: took the first.";
}

async function transcribe(file, signal) {
  await reading;
  const body = formWith(file, server.maxRecordingBytes);
  for (const name of ["terms", "speakers", "style"]) body.append(name, byId(name).value);
  const job = `jobs/${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
  const watch = setInterval(async () => {
    const share = await ask(job).catch(() => null);
    if (share !== null) byId("progress").value = share;
  }, 1000);
  try {
    show(file, await ask(job, { method: "POST", body, signal }));
  } finally {
    clearInterval(watch);
  }
}

function setWorking(isWorking) {
  byId("start").hidden = byId("start").disabled = isWorking;
  byId("working").hidden = !isWorking;
  byId("progress").removeAttribute("value");
}

byId("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("problem").textContent = recording ? "" : "Choose a recording first.";
  if (!recording) return;
  cancelling = new AbortController();
  setWorking(true);
  try {
    await transcribe(recording, cancelling.signal);
  } catch (error) {
    if (error.name !== "AbortError") byId("problem").textContent = error.message;
  }
  setWorking(false);
});
byId("cancel").addEventListener("click", () => cancelling.abort());
byId("terms").addEventListener("input", countTerms);
for (const input of [byId("recording"), byId("documents")]) {
  input.addEventListener("change", () => {
    take(input.files, () => input.id === "documents");
    input.value = "";
  });
}

// Files may land anywhere on the page, and go where their kind belongs.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    for (const zone of document.querySelectorAll(".zone")) {
      zone.classList.toggle("over", type === "dragover" && zone.contains(event.target));
    }
    if (type === "drop") take(event.dataTransfer.files, (file) => DOCUMENT.test(file.name));
  });
}

byId("key-field").hidden = server.asksForKey !== "true";
countTerms();
