// What the keys and buttons do. Typing is saved as it happens, and no clip is left unsaved.

import { drawClip, drawConflict, drawQueue, markPlaying } from "./display.js";
import { byId } from "./elements.js";

const TYPING_PAUSE_MS = 250;
const SEEK_SECONDS = 2;
// A word's time is only good to about this.
const LEAD_SECONDS = 0.15;
// The usual limit of a double click. Presses that are closer than this were decided on together.
const BURST_MS = 500;

const [text, terms, player] = [byId("text"), byId("terms"), byId("player")];
const verdictButtons = [byId("accept"), byId("reject"), byId("revert")];
let queue = [];
// The set's revision that the queue shows.
let revision;
let clip = null;
// What the fields held when the server last knew of them.
let saved = { text: "", terms: "" };
// What they held when the clip was accepted, if it was.
let accepted = null;
// The other version of the clip, while the reviewer chooses between it and their typing.
let theirs = null;
// Counts the times that the fields were filled with something new to judge.
let showing = 0;
// Counts typing and failures. After either, the reviewer stays on the clip, whatever was pressed before.
let interruptions = 0;
let strayLetterAt = -Infinity;
let pending = Promise.resolve();
let timer;
let holdTimer;

const lines = (value) => value.split("\n").map((line) => line.trim()).filter(Boolean);
const without = (some, others) => lines(some).filter((line) => !lines(others).includes(line));
const typed = () => ({ text: text.value, terms: terms.value });
const fieldsOf = (one) => ({ text: one.text, terms: [...one.terms, ...one.unsaid_terms].join("\n") });
const holds = (fields) => text.value === fields?.text && terms.value === fields.terms;
const isUnsaved = () => !holds(saved);
const position = () => queue.findIndex(({ key }) => key === clip.key);
const versioned = () => `/clips/${clip.key}?version=${clip.version}`;

async function ask(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The review has stopped. Run “earmark review” again, and carry on here.");
  });
  const content = await reply.json();
  if (!reply.ok) throw Object.assign(new Error(content.error.message), { status: reply.status });
  if (content.key && method !== "GET") revision++;
  // Any other change came from another tab or a new build, and may have touched any row.
  if (content.key && content.revision !== revision) await loadQueue();
  return content;
}

async function loadQueue() {
  const set = await ask("GET", "/clips");
  ({ clips: queue, revision } = set);
  drawQueue(set, (key) => pressed((isWanted) => show(key, isWanted)));
}

// One action at a time, so that a slow save cannot land on top of a later one.
function act(action, { keepProblem = false } = {}) {
  const succeeded = () => {
    if (!keepProblem) byId("problem").textContent = "";
  };
  pending = pending.then(action).then(succeeded, recover).catch(complain);
}

// `action` may have to wait for the server, so it is given a way to ask if the press still holds.
function pressed(action, isForThis = () => true) {
  const before = interruptions;
  const isWanted = () => interruptions === before && isForThis();
  act(async () => {
    if (!isWanted()) return;
    await action(isWanted);
    byId("problem").textContent = "";
  }, { keepProblem: true });
}

function complain(error) {
  interruptions += 1;
  byId("problem").textContent = error.message;
  if (isUnsaved()) byId("status").textContent = "Not saved";
}

// Brings a stale page up to date. Typing is never dropped, nor saved over another's, unasked.
async function recover(error) {
  if (!clip || ![404, 409].includes(error.status)) throw error;
  await loadQueue();
  const latest = position() < 0 ? null : await ask("GET", `/clips/${clip.key}`);
  if (latest?.version === clip.version) take(latest);
  else if (!isUnsaved() || (latest && holds(fieldsOf(latest)))) await adopt(latest);
  else {
    theirs = latest;
    drawConflict(theirs);
  }
  throw error;
}

async function adopt(latest) {
  if (latest) fill(latest);
  else await showFirst();
}

// Catches up when the reviewer comes back to this tab.
async function refresh() {
  if (!clip || isUnsaved()) return;
  const latest = await ask("GET", `/clips/${clip.key}`);
  if (latest.version === clip.version) take(latest);
  else if (!isUnsaved()) {
    fill(latest);
    byId("status").textContent = "Changed elsewhere";
  }
}

function take(latest) {
  clip = latest;
  queue[position()] = clip;
  drawClip(clip, (start) => seek(start - LEAD_SECONDS, true));
}

function fill(latest) {
  // It may arrive just ahead of a press that was meant for what it replaces.
  if (clip) holdVerdicts(true);
  take(latest);
  saved = fieldsOf(clip);
  [text.value, terms.value] = [saved.text, saved.terms];
  accepted = clip.verdict === "accepted" ? typed() : null;
  showing += 1;
  byId("conflict").hidden = true;
  byId("status").textContent = "";
}

function holdVerdicts(isHeld) {
  for (const button of verdictButtons) button.disabled = isHeld;
  clearTimeout(holdTimer);
  if (isHeld) holdTimer = setTimeout(holdVerdicts, BURST_MS, false);
}

async function save(verdict) {
  clearTimeout(timer);
  const sent = typed();
  const [add, remove] = [without(sent.terms, saved.terms), without(saved.terms, sent.terms)];
  const wereTyped = sent.terms !== saved.terms;
  take(await ask("PUT", versioned(), { verdict, text: sent.text, add, remove }));
  saved = sent;
  byId("conflict").hidden = true;
  // The text decides which of the call's terms the clip has, but nobody's typing is replaced.
  const isTyping = document.activeElement === terms && wereTyped;
  if (!isTyping && terms.value === sent.terms) terms.value = saved.terms = fieldsOf(clip).terms;
  if (verdict === "accepted") accepted = { ...saved };
  if (!isUnsaved()) byId("status").textContent = "Saved";
}

// Typing reopens an accepted clip, until it is taken back.
async function saveTyping() {
  while (isUnsaved()) await save(clip.verdict === "rejected" ? "rejected" : holds(accepted) ? "accepted" : "open");
}

async function keepMine() {
  if (byId("conflict").hidden) return;
  take(theirs);
  [saved, accepted] = [fieldsOf(theirs), null];
  await save("open");
}

async function dropMine() {
  if (byId("conflict").hidden) return;
  [text.value, terms.value] = [saved.text, saved.terms];
  await adopt(theirs && (await ask("GET", `/clips/${clip.key}`)));
}

async function show(key, isWanted = () => !isUnsaved()) {
  await saveTyping();
  const latest = await ask("GET", `/clips/${key}`);
  if (!isWanted()) return;
  const wasFirst = clip === null;
  fill(latest);
  document.activeElement.blur();
  history.replaceState(null, "", `#${key}`);
  player.src = `/clips/${key}/audio`;
  if (!wasFirst) play();
}

async function showFirst() {
  if (!queue.length) throw new Error("This set has no clips.");
  const last = queue.find(({ key }) => location.hash === `#${key}`);
  await show((last ?? queue.find(({ verdict }) => verdict === "open") ?? queue[0]).key);
}

const step = (by) => () => pressed(async (isWanted) => {
  const other = queue[position() + by];
  if (other) await show(other.key, isWanted);
});

async function decide(verdict, isWanted) {
  // A refused acceptance must not take the typing with it.
  if (verdict === "accepted") await saveTyping();
  if (!isWanted()) return;
  await save(verdict);
  const onward = [...queue.slice(position()), ...queue];
  const next = onward.find((each) => each.verdict === "open");
  if (next) await show(next.key, isWanted);
  else byId("status").textContent = "Saved. Every clip has been reviewed.";
}

async function revert(isWanted) {
  if ((clip.is_edited || isUnsaved()) && !confirm("Discard the changes to this clip?")) return;
  const built = await ask("DELETE", versioned());
  if (!isWanted() && isUnsaved()) return take(built);
  fill(built);
  byId("status").textContent = "Saved";
}

// A press applies to what was on the screen at the time, or to nothing.
const judging = (action) => () => {
  const seen = showing;
  if (clip && !byId("accept").disabled) pressed(action, () => showing === seen);
};

// Playing is refused before the first key or click, and cut short by the next clip.
const play = () => player.play().catch(() => {});
const toggle = () => (player.paused ? play() : player.pause());

function seek(seconds, andPlay = false) {
  player.currentTime = Math.max(seconds, 0);
  if (andPlay) play();
}

const accept = judging((isWanted) => decide("accepted", isWanted));
const reject = judging((isWanted) => decide("rejected", isWanted));
const undo = judging(revert);
const WITH_CONTROL = { " ": toggle, enter: accept };
const WHILE_TYPING = { escape: () => document.activeElement.blur() };
const OTHERWISE = {
  " ": toggle,
  arrowleft: () => seek(player.currentTime - SEEK_SECONDS),
  arrowright: () => seek(player.currentTime + SEEK_SECONDS),
  arrowup: step(-1),
  arrowdown: step(1),
  e: () => text.focus(),
  t: () => terms.focus(),
  a: accept,
  x: reject,
  u: undo,
};

// Someone who types a word while neither field has the keyboard means no command by its letters.
function isStrayLetter({ key, shiftKey, ctrlKey, metaKey, timeStamp }) {
  if (ctrlKey || metaKey || !/^\p{L}$/u.test(key)) return false;
  if (!shiftKey && key.toLowerCase() in OTHERWISE && timeStamp - strayLetterAt > BURST_MS) return false;
  strayLetterAt = timeStamp;
  byId("status").textContent = "To type, press E or T first";
  return true;
}

document.addEventListener("keydown", (event) => {
  const plain = event.target === text || event.target === terms ? WHILE_TYPING : OTHERWISE;
  if (plain === OTHERWISE && isStrayLetter(event)) return;
  const action = (event.ctrlKey || event.metaKey ? WITH_CONTROL : plain)[event.key.toLowerCase()];
  if (!action || !clip || event.altKey || event.isComposing) return;
  event.preventDefault();
  // A key held down must not judge clips that nobody heard.
  if (!event.repeat || event.key.startsWith("Arrow")) action();
});
for (const field of [text, terms]) {
  field.addEventListener("focus", () => (interruptions += 1));
  field.addEventListener("input", () => {
    interruptions += 1;
    holdVerdicts(false);
    byId("status").textContent = isUnsaved() ? "Saving…" : "Saved";
    clearTimeout(timer);
    timer = setTimeout(() => act(saveTyping), TYPING_PAUSE_MS);
  });
}
byId("accept").onclick = accept;
byId("reject").onclick = reject;
byId("revert").onclick = undo;
byId("keep-mine").onclick = () => act(keepMine);
byId("drop-mine").onclick = () => act(dropMine);
window.addEventListener("focus", () => act(refresh, { keepProblem: true }));
player.ontimeupdate = player.onpause = () => markPlaying(clip, player.paused ? -1 : player.currentTime);
window.addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

act(() => loadQueue().then(showFirst));
