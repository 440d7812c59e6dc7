// What each key, button and click in the editor does.
import * as cursor from "./cursor.js";
import { draft } from "./draft.js";
import { byId } from "./elements.js";
import { addOffered, dismissOffer, fixOthers } from "./offer.js";
import { isPlaying, pause, play } from "./player.js";
import { decide, step } from "./review.js";
import { askAboutSpeaker } from "./speakers.js";
import { finishTyping, isTyping, rewrite, startTyping } from "./typing.js";
import { placeOf } from "./view.js";

const COMMANDS = {
  left: (event) => cursor.moveByWord(-1, event.shiftKey),
  right: (event) => cursor.moveByWord(1, event.shiftKey),
  up: () => cursor.moveByLine(-1),
  down: () => cursor.moveByLine(1),
  home: (event) => cursor.moveToEdge(-1, event.shiftKey),
  end: (event) => cursor.moveToEdge(1, event.shiftKey),
  listen,
  edit: () => startTyping(),
  erase: () => startTyping(""),
  remove,
  next: () => step(1),
  previous: () => step(-1),
  accept: () => decide(true),
  reject: () => decide(false),
  fixOthers,
  addToList: addOffered,
  dismiss: dismissOffer,
  speaker: askAboutSpeaker,
  undo: () => travel(() => draft.undo(), "Undone."),
  redo: () => travel(() => draft.redo(), "Redone."),
  help: () => byId("keys-dialog").showModal(),
};
const KEYS = {
  arrowleft: "left", arrowright: "right", arrowup: "up", arrowdown: "down", home: "home", end: "end",
  " ": "listen", enter: "edit", f2: "edit", delete: "remove", backspace: "erase", escape: "dismiss", "?": "help",
};
// A letter alone is always text. On a Mac so is one with Option, and Control is the key that is free.
const IS_MAC = /Mac|iP/.test(navigator.platform);
const LETTERS = { n: "next", p: "previous", a: "accept", x: "reject", f: "fixOthers", l: "addToList", s: "speaker" };
// A key that is held down, or a double click, must not judge what nobody has seen.
const NEVER_REPEATED = ["accept", "reject", "edit"];
const NEEDING_NO_WORDS = ["undo", "redo", "help"];
// A hand moves a little in any click.
const DRAG_PIXELS = 4;
// The words that Delete has just removed, until the selection moves. Typing goes in their place.
let gap = null;
let pressed;

function run(name, event) {
  if (NEVER_REPEATED.includes(name) && (event?.repeat || event?.detail > 1)) return;
  if (!draft.words.length && !NEEDING_NO_WORDS.includes(name)) return;
  byId("said").textContent = "";
  COMMANDS[name](event);
  if (!isTyping() && !document.querySelector("dialog[open]")) cursor.focus();
}

function remove() {
  const range = cursor.selection();
  cursor.select(rewrite(range, "").first);
  gap = range;
}

function typeOver(start) {
  if (gap) {
    const { first, stop } = gap;
    draft.undo();
    cursor.select(first, stop);
  }
  startTyping(start);
}

function listen() {
  if (!isPlaying()) return play(draft.words[cursor.selection().first].start);
  const word = pause();
  if (word && !isTyping()) cursor.select(draft.words.indexOf(word));
}

function travel(go, said) {
  dismissOffer();
  const at = go();
  if (at === undefined) return;
  cursor.select(at);
  byId("said").textContent = said;
}

function isText({ key, ctrlKey, metaKey, altKey }) {
  // Windows reports AltGr, which types letters such as `Ł`, as Ctrl and Alt together.
  const isAltGr = ctrlKey && altKey && !/^\w$/.test(key);
  const isCommand = metaKey || (IS_MAC ? ctrlKey : (ctrlKey || altKey) && !isAltGr);
  return !isCommand && /^([^ ?]|Dead|Process)$/u.test(key);
}

function commandFor({ key, code, target, ctrlKey, metaKey, shiftKey, altKey }) {
  // On a keyboard for another script, a letter's key is the one in its usual place.
  const name = (/^\p{L}$/u.test(key) && !/[a-z]/i.test(key) ? code.replace("Key", "") : key).toLowerCase();
  if (isTyping()) return ctrlKey && name === " " ? "listen" : undefined;
  const isInEditor = target === document.body || target.closest("#result");
  if (!isInEditor || !byId("result").checkVisibility()) return undefined;
  if (name in LETTERS) return ctrlKey === IS_MAC && altKey !== IS_MAC && !metaKey && !shiftKey ? LETTERS[name] : undefined;
  if (altKey) return undefined;
  if (ctrlKey || metaKey) return { z: shiftKey ? "redo" : "undo", y: "redo", " ": "listen" }[name];
  // The player, the menu and the buttons keep their own keys.
  if (target.closest("audio, details, input") && name !== "?") return undefined;
  if (["remove", "erase"].includes(KEYS[name]) && !target.matches(".word")) return undefined;
  return target.closest("button") && [" ", "enter"].includes(name) ? undefined : KEYS[name];
}

document.addEventListener("keydown", (event) => {
  if (event.target.matches?.(".word") && isText(event)) {
    // An accent, or an input method's key, is left to the field that opens.
    if (["Dead", "Process"].includes(event.key)) return typeOver();
    event.preventDefault();
    return typeOver(event.key);
  }
  const name = event.key && commandFor(event);
  if (!name) return;
  event.preventDefault();
  run(name, event);
});

document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain").trim().replace(/\s+/g, " ");
  if (!text || !document.activeElement.matches(".word")) return;
  event.preventDefault();
  typeOver(text);
});
cursor.cursor.addEventListener("move", () => (gap = null));

// Pressing must not end an edit yet: the line would be drawn again, and the click would be lost.
for (const id of ["dock", "transcript"]) {
  byId(id).addEventListener("mousedown", (event) => {
    pressed = event;
    if ((isTyping() && event.target.id !== "typing") || (event.shiftKey && placeOf(event.target) >= 0)) event.preventDefault();
  });
}

byId("dock").addEventListener("click", (event) => {
  const name = event.target.closest("[data-command]")?.getAttribute("data-command");
  if (!name) return;
  finishTyping();
  run(name, event);
});

/** Those in the line where the browser's selection starts. */
function draggedWords({ x, y }) {
  const selection = getSelection();
  if (selection.isCollapsed || Math.hypot(x - pressed.x, y - pressed.y) < DRAG_PIXELS) return [];
  const range = selection.getRangeAt(0);
  const spans = range.startContainer.parentElement.closest("#transcript > div")?.querySelectorAll(".word") ?? [];
  // A drag that only reaches a word's edge has none of its letters.
  const hasLetter = ({ firstChild: text }) => range.comparePoint(text, 1) <= 0 && range.comparePoint(text, text.length - 1) >= 0;
  return [...spans].filter(hasLetter).map(placeOf);
}

// The first click may scroll the text, so a second one edits the word that the first one chose.
let wasOnWord = false;

byId("transcript").addEventListener("click", ({ target, shiftKey, detail, x, y }) => {
  if (target.id === "typing") return;
  if (detail > 1) return wasOnWord && run("edit");
  wasOnWord = target.matches(".word");
  let at = placeOf(target);
  const [count, { first }] = [draft.words.length, cursor.selection()];
  const dragged = isTyping() || shiftKey ? [] : draggedWords({ x, y });
  finishTyping();
  // The browser's own selection stays, to be copied.
  if (dragged.length) {
    cursor.select(dragged[0]);
    return cursor.extendTo(dragged.at(-1));
  }
  if (at < 0) return;
  if (at > first) at += draft.words.length - count;
  if (shiftKey) return cursor.extendTo(at);
  cursor.select(at);
  if (target.closest(".speaker")) run("speaker");
  else if (draft.transcript.timed) play(draft.words[at].start);
});

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => isTyping() || cursor.focus());
}

for (const hint of IS_MAC ? document.querySelectorAll("kbd") : []) hint.textContent = hint.textContent.replace("Alt+", "⌃");

draft.on("words", () => {
  byId("undo").disabled = !draft.transcript?.done.length;
  byId("redo").disabled = !draft.transcript?.undone.length;
});
