// Playing, and showing which word is being said. While it is paused, the sound's place follows the caret.
import { cursor, isAtWork, select, selectedWords } from "./cursor.js";
import { draft } from "./draft.js";
import { byId } from "./elements.js";
import { isInSight, paint, reveal } from "./view.js";

// A word's sound starts a little before the time that a model gives it.
const LEAD_SECONDS = 0.15;
// Enough to hear again the last few words before a pause.
const RESUME_SECONDS = 1.5;
const SPEEDS = [0.5, 0.75, 1, 1.25, 1.5, 1.75, 2];
const player = byId("player");
let playing = -1;
let stopAt = Infinity;
// Whether the sound is still where it was paused.
let isResuming = false;
let frame;

export function play(from, to = Infinity) {
  if (!player.getAttribute("src")) return;
  stopAt = to;
  if (from !== undefined) seek(from);
  player.play().catch(() => {}); // The error event deals with it.
}

export const pause = () => player.pause();
export const playFromCaret = () => play(draft.words[selectedWords().first]?.start);

/** Pausing puts the caret after the word that was being said, unless it is in use. */
export function playOrPause() {
  if (player.paused) return play();
  pause();
  const at = wordNow();
  if (at >= 0 && !isAtWork()) select({ from: draft.layout.ends[at] });
}

export function skip(seconds) {
  [stopAt, isResuming] = [Infinity, false];
  player.currentTime = Math.max(player.currentTime + seconds, 0);
}

export function changeSpeed(step) {
  const speeds = SPEEDS.filter((speed) => (speed - player.playbackRate) * step > 0);
  player.playbackRate = speeds.at(step > 0 ? 0 : -1) ?? player.playbackRate;
}

function seek(seconds) {
  isResuming = false;
  if (draft.transcript.timed) player.currentTime = Math.max(seconds - LEAD_SECONDS, 0);
}

/** The first of the words that started last. Where two talk at once, words are not in order of time. */
function wordNow() {
  const [{ words }, seconds] = [draft, player.currentTime + LEAD_SECONDS + 0.01];
  let found = -1;
  for (let at = 0; draft.transcript?.timed && at < words.length; at++) {
    if (words[at].start <= seconds && (found < 0 || words[at].start > words[found].start)) found = at;
  }
  return found;
}

function showWord(at) {
  playing = at;
  paint("playing", at < 0 ? [] : [draft.layout.stretchOf({ first: at, stop: at + 1 })], 3);
}

function follow() {
  cancelAnimationFrame(frame);
  const [at, { starts }] = [player.paused ? -1 : wordNow(), draft.layout];
  if (at !== playing) {
    // The text scrolls along, unless the reader has gone elsewhere or is typing.
    if (at >= 0 && !isAtWork() && (playing < 0 || isInSight(starts[playing]))) reveal(starts[at]);
    showWord(at);
  }
  if (!player.paused) frame = requestAnimationFrame(follow);
}

player.addEventListener("play", () => {
  if (isResuming) skip(-RESUME_SECONDS);
  follow();
});
player.addEventListener("pause", () => {
  if (player.paused) [stopAt, isResuming] = [Infinity, !player.seeking];
});
player.addEventListener("seeking", () => (isResuming = false));
player.addEventListener("timeupdate", () => player.currentTime >= stopAt && pause());
player.addEventListener("ratechange", () => {
  player.defaultPlaybackRate = player.playbackRate; // Or the next recording would reset it.
  byId("speed").textContent = `${player.playbackRate}×`;
});
for (const type of ["play", "pause", "emptied"]) {
  player.addEventListener(type, () => (byId("play").firstChild.textContent = player.paused ? "Play" : "Pause"));
}
cursor.addEventListener("placed", () => player.paused && draft.words.length && seek(draft.words[selectedWords().first].start));
draft.on("words", () => showWord(player.paused ? -1 : wordNow()));
