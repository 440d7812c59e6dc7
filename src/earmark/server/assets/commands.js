// What each key and button in the editor does. The markup names each button's command and key.
import { focus, select, selection } from "./cursor.js";
import { openMenu } from "./downloads.js";
import { draft } from "./draft.js";
import { byId, element } from "./elements.js";
import { closeFinder, goToMatch, openFinder, replace, replaceAll, toggle } from "./find.js";
import { acceptName, declineName, hearName } from "./names.js";
import { answerListOffer, fixOthers, leaveOthers } from "./offer.js";
import "./place.js";
import { changeSpeed, playFromCaret, playOrPause, skip } from "./player.js";
import { decide, step } from "./review.js";
import { askAboutSpeaker } from "./speakers.js";
import { finishTyping, join, split } from "./typing.js";
import { host, placeOf } from "./view.js";

const SKIP_SECONDS = 5;
const COMMANDS = {
  playOrPause,
  playFromCaret,
  back: () => skip(-SKIP_SECONDS),
  forward: () => skip(SKIP_SECONDS),
  slower: () => changeSpeed(-1),
  faster: () => changeSpeed(1),
  next: () => step(1),
  previous: () => step(-1),
  accept: () => decide(true),
  reject: () => decide(false),
  fixOthers,
  leaveOthers,
  addToList: () => answerListOffer(true),
  leaveUnlisted: () => answerListOffer(false),
  acceptName,
  declineName,
  hearName,
  find: openFinder,
  closeFinder,
  nextMatch: () => goToMatch(1),
  previousMatch: () => goToMatch(-1),
  matchCase: () => toggle("match-case"),
  wholeWords: () => toggle("whole-words"),
  replace,
  replaceAll,
  finishTyping,
  split,
  join: () => join(),
  speaker: askAboutSpeaker,
  undo: () => travel(draft.undo(), "Undone."),
  redo: () => travel(draft.redo(), "Redone."),
  download: openMenu,
  help: () => byId("keys-dialog").showModal(),
};
// A key that is held down, or a double click, must not answer what nobody has seen.
const NEVER_REPEATED = ["accept", "reject", "addToList", "leaveOthers", "leaveUnlisted", "acceptName", "declineName"];
// These go on while a word is half typed.
const OF_THE_SOUND = ["playOrPause", "back", "forward", "slower", "faster"];
// On a Mac, Option with a letter types, and Control with one moves the caret. Pages get both together.
const IS_MAC = /Mac|iP/.test(navigator.platform);
const controls = /** @type {HTMLElement[]} */ ([...byId("result").querySelectorAll("[data-key]")]);
const spelt = (key) => (IS_MAC ? key.replace("Alt+", "⌃⌥").replace("Ctrl+", "⌘") : key);

function run(name, event) {
  if (NEVER_REPEATED.includes(name) && (event?.repeat || event?.detail > 1)) return;
  selection();
  if (!OF_THE_SOUND.includes(name)) finishTyping();
  byId("said").textContent = "";
  COMMANDS[name]();
  // The button that had the keyboard may be gone.
  if (document.activeElement === document.body || !document.activeElement.checkVisibility()) focus();
}

function travel(range, said) {
  if (!range) return;
  const { starts, ends } = draft.layout;
  select({ from: range.stop - range.first === 1 ? ends[range.first] : (starts[range.first] ?? Infinity) });
  byId("said").textContent = said;
}

/** A key as the markup names it, or nothing if it types a character. */
function keyOf({ key, code, ctrlKey, metaKey, shiftKey, altKey }) {
  // With Option, or on a keyboard for another script, a letter's key is the one in its usual place.
  const name = /^[ -~]$/.test(key) ? key.toUpperCase() : code.startsWith("Key") ? code.slice(3) : key.replace("Escape", "Esc");
  const shift = shiftKey && name !== "/" ? "Shift+" : "";
  // Windows reports AltGr, which types letters such as `Ł`, as Ctrl and Alt together.
  if (altKey) return ctrlKey === IS_MAC && !metaKey ? `Alt+${shift}${name}` : "";
  if (IS_MAC && ctrlKey) return "";
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shift}${name}`;
}

function commandFor(event) {
  const [key, { target }] = [keyOf(event), event];
  const isInEditor = target === document.body || target.closest("#result");
  if (!isInEditor || !byId("result").checkVisibility() || (key === "Esc" && target.closest("details"))) return undefined;
  if (target.matches("#finder input")) {
    const own = { Enter: target.id === "query" ? "nextMatch" : "replace", "Shift+Enter": "previousMatch" }[key];
    if (own || /^Ctrl\+(Shift\+)?[YZ]$/.test(key)) return own;
  }
  if (key === "Esc" && target.closest("#finder")) return "closeFinder";
  if (key === "Ctrl+Y" && !IS_MAC) return "redo";
  const own = controls.filter(({ dataset }) => dataset.key === key && !("where" in dataset));
  // Several offers share the key that declines them, and the first one that is shown gets it.
  const shown = own.find((control) => !control.closest("[hidden]"));
  if (shown || !own.length) return shown?.dataset.command;
  // An offer may be about to appear. Other places are shown before they change, but a list need not wait.
  return own[0].dataset.command === "addToList" ? "addToList" : "finishTyping";
}

document.addEventListener("keydown", (event) => {
  const name = event.key && !event.isComposing && commandFor(event);
  if (!name) return;
  event.preventDefault();
  run(name, event);
});
// From a browser's menu, or a shake of the phone. A field's own undo may also reach back into the text.
host.addEventListener("beforeinput", ({ inputType }) => {
  if (inputType.startsWith("history") && document.activeElement === host) run(inputType === "historyUndo" ? "undo" : "redo");
});

// A button leaves the keyboard and the selection where they are.
byId("result").addEventListener("mousedown", (event) => {
  if (event.target.closest("button[data-command], .label")) event.preventDefault();
});
byId("result").addEventListener("click", (event) => {
  const name = event.target.closest("button[data-command]")?.getAttribute("data-command");
  const label = event.target.closest(".label button")?.parentElement;
  if (label) {
    focus();
    select({ from: placeOf(label, 0) });
    run(event.target.matches(".time") ? "playFromCaret" : "speaker");
  } else if (name) {
    run(name, event);
  }
});

for (const dialog of [byId("speaker-dialog"), byId("keys-dialog")]) {
  dialog.querySelector(".close").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", focus);
}

const described = new Set();
for (const control of controls) {
  const { key, help, where = "" } = control.dataset;
  control.title = `${help} (${spelt(key)})`;
  control.querySelector("kbd")?.append(spelt(key));
  if (!described.has(help)) byId("keys").append(element("dt", element("kbd", spelt(key))), element("dd", `${help} ${where}`));
  described.add(help);
}

draft.on("words", () => {
  byId("undo").disabled = !draft.transcript?.done.length;
  byId("redo").disabled = !draft.transcript?.undone.length;
});
