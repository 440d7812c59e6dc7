// Changing the selected words where they stand.
import { select, selection } from "./cursor.js";
import { draft } from "./draft.js";
import { element } from "./elements.js";
import { onErase } from "./erasing.js";
import { offerAfter } from "./offer.js";
import { spanOf } from "./view.js";
import { parted, rewritten, textOf } from "./words.js";

let open = null;

export const isTyping = () => Boolean(open);
export const hasUnfinishedText = () => Boolean(open) && open.input.value !== open.text;

/** Typing replaces the selected words and leaves their punctuation, or else `start` does so at once. */
export function startTyping(start) {
  finishTyping();
  const range = selection();
  const words = draft.words.slice(range.first, range.stop);
  const [text, spans] = [textOf(words), words.map(spanOf)];
  const input = element("input", [], { id: "typing", value: text, dir: "auto", spellcheck: false, autocomplete: "off" });
  for (const [name, value] of Object.entries({ "aria-label": `Edit ${text}`, autocapitalize: "off", enterkeyhint: "done" })) {
    input.setAttribute(name, value);
  }
  const fit = () => (input.style.width = `${input.value.length + 3}ch`);
  open = { input, range, text, spans };
  spans[0].before(input);
  for (const span of spans) span.hidden = true;
  input.focus();
  const { lead, core } = parted(text);
  input.setSelectionRange(lead.length, lead.length + core.length);
  if (start !== undefined) input.setRangeText(start, input.selectionStart, input.selectionEnd, "end");
  fit();
  input.addEventListener("input", fit);
  input.addEventListener("keydown", onKey);
  // Someone who goes to another window to look up a spelling has not finished.
  input.addEventListener("blur", () => document.hasFocus() && finishTyping());
}

/** Gives the range that the words now have. */
export function finishTyping(keepsText = true) {
  if (!open) return undefined;
  const { input, range, text, spans } = open;
  open = null;
  input.remove();
  for (const span of spans) span.hidden = false;
  const typed = meant(input.value.toWellFormed().trim().replace(/\s+/g, " "), text);
  return keepsText && typed !== text ? rewrite(range, typed) : range;
}

/** The field keeps the marks round `old`. They go if its word does, and one typed again is not doubled. */
function meant(typed, old) {
  const { lead, core, trail } = parted(old);
  if (typed.startsWith(old) || !typed.endsWith(trail)) return typed;
  if (core && typed === lead + trail) return "";
  const own = parted(typed.slice(0, typed.length - trail.length));
  return trail.startsWith(own.trail) ? own.lead + own.core + trail : typed;
}

export function rewrite(range, text) {
  const before = draft.words;
  const splice = rewritten(draft.transcript, range, text);
  draft.edit([splice]);
  if (text) offerAfter(before, splice);
  return { first: range.first, stop: range.stop + draft.words.length - before.length };
}

function onKey(event) {
  // While an input method is composing, these keys are its own.
  if (event.isComposing || !["Enter", "Escape", "Tab"].includes(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  const { first, stop } = finishTyping(event.key !== "Escape");
  const next = event.shiftKey ? first - 1 : stop;
  const goesOn = event.key === "Tab" && next in draft.words;
  select(goesOn ? next : first);
  if (goesOn) startTyping();
}

onErase(() => finishTyping(false));
draft.on("closing", () => finishTyping());
