// The text on the screen: plain paragraphs, each with its time and speaker. Marks are painted over
// them as highlights, so the browser edits nothing but text.
import { isDoubtful, standing } from "./changes.js";
import { draft } from "./draft.js";
import { byId, clock, counted, element, noteItems } from "./elements.js";
import { BREAK, bisect, parted, speakersOf } from "./words.js";

// Of the sheet's height. What is scrolled to stays this far from its edges.
const MARGIN = 0.15;
export const host = byId("transcript");
const sheet = byId("sheet");
// One for all measuring: the browser updates every range at each change, until it is collected.
const range = new Range();
// Each paragraph's `text`, the place `from` which it runs, and its element `p`.
let paragraphs = [];
// Paragraphs far from the screen get no highlights, and are not laid out again when they change.
const painted = new Map();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) target.className = isIntersecting ? "" : "far";
  for (const [name, { stretches, priority }] of painted) paint(name, stretches, priority);
}, { root: sheet, rootMargin: "100% 0px" });

const shownParagraphs = () => [...host.querySelectorAll("p")];
export const shownText = () => shownParagraphs().map((p) => p.textContent).join(BREAK);
export const paragraphAt = (place) => paragraphs[bisect(paragraphs.length, (at) => paragraphs[at].from > place) - 1];

/** The place in `shownText` of a point in the document. */
export function placeOf(node, offset) {
  let place = 0;
  for (const p of shownParagraphs()) {
    range.selectNodeContents(p);
    const side = range.comparePoint(node, offset);
    if (side < 0) return place;
    if (!side) {
      range.setEnd(node, offset);
      return place + range.toString().length;
    }
    place += p.textContent.length + BREAK.length;
  }
  return place - BREAK.length;
}

/** @returns {[Node, number]} */
export function pointAt(place) {
  const { p, from } = paragraphAt(place);
  const text = p.firstChild;
  return text instanceof Text ? [text, Math.min(place - from, text.length)] : [p, 0];
}

/** Give these stretches, and no others, the style `::highlight(name)`. */
export function paint(name, stretches, priority = 0) {
  const highlight = Object.assign(new Highlight(), { priority });
  painted.set(name, { stretches, priority });
  for (const { from, to } of stretches) {
    if (paragraphAt(from).p.className) continue;
    const [[startContainer, startOffset], [endContainer, endOffset]] = [pointAt(from), pointAt(to)];
    highlight.add(new StaticRange({ startContainer, startOffset, endContainer, endOffset }));
  }
  CSS.highlights.set(name, highlight);
}

function boxAt(place) {
  range.setStart(...pointAt(place));
  range.collapse(true);
  return range.getClientRects()[0] ?? paragraphAt(place).p.getBoundingClientRect();
}

export function isInSight(place, height = sheet.clientHeight) {
  const [box, frame] = [boxAt(place), sheet.getBoundingClientRect()];
  return box.bottom > frame.top && box.bottom <= frame.top + height;
}

export function reveal(place) {
  const [box, { top, bottom, height }] = [boxAt(place), sheet.getBoundingClientRect()];
  if (box.top < top + height * MARGIN || box.bottom > bottom - height * MARGIN) sheet.scrollTop += box.top - top - height / 3;
}

/** The stretch of some words, without the punctuation round them. */
export function coreOf(words) {
  const { from, to } = draft.layout.stretchOf(words);
  const { lead, core } = parted(draft.layout.text.slice(from, to));
  return core ? { from: from + lead.length, to: from + lead.length + core.length } : { from, to };
}

function draw() {
  const { words, layout, transcript } = draft;
  let from = 0;
  paragraphs = layout.text.split(BREAK).map((text) => {
    from += text.length + BREAK.length;
    return { text, from: from - text.length - BREAK.length };
  });
  const rows = rowsFor(paragraphs.map(({ text }) => text));
  const speakers = speakersOf(words);
  let speaker;
  paragraphs.forEach((paragraph, at) => {
    const [label, p] = rows[at].children;
    paragraph.p = p;
    // Text that the browser has just typed is left alone, or an input method would be cut off.
    if (p.textContent !== paragraph.text || (p.firstChild?.nodeValue ?? "") !== paragraph.text || !p.firstChild) {
      p.replaceChildren(paragraph.text || element("br", []));
    }
    // An empty paragraph goes with the one before it.
    const word = words[layout.wordAt(paragraph.from)];
    const isEmpty = !word || layout.starts[layout.wordAt(paragraph.from)] > paragraph.from + paragraph.text.length;
    const name = !isEmpty && speakers.length && word.speaker !== speaker ? (word.speaker ?? "Unknown") : "";
    if (!isEmpty) speaker = word.speaker;
    fill(label, transcript?.timed && !isEmpty ? clock(word.start) : "", name, speakers.indexOf(speaker));
  });
  host.classList.toggle("untimed", !transcript?.timed);
  host.dataset.empty = layout.text ? "" : transcript?.done.length ? "No words are left." : "No speech heard.";
  const changes = standing(words);
  mark(changes);
  byId("summary").textContent = transcript ? summary(speakers, changes) : "";
}

/** A row for each text. Those before and after a change stay, so that little is laid out again. */
function rowsFor(texts) {
  for (const row of [...host.childNodes]) {
    if (row.childNodes.length !== 2 || !(row.lastChild instanceof HTMLParagraphElement)) row.remove();
  }
  const rows = [...host.children];
  let same = 0;
  while (same < rows.length && rows[same].lastChild.textContent === texts[same]) same++;
  for (const row of rows.splice(Math.min(same, texts.length), rows.length - texts.length)) row.remove();
  for (let count = rows.length; count < texts.length; count++) {
    const label = element("div", [], { className: "label", contentEditable: "false" });
    const p = element("p", [], { dir: "auto" });
    host.insertBefore(element("div", [label, p]), rows[same] ?? null);
    watcher.observe(p);
  }
  return [...host.children];
}

function fill(label, time, name, number) {
  const key = `${time} ${name} ${number}`;
  if (label.key === key) return;
  const title = "Rename this speaker, or give the turn to another";
  label.key = key;
  label.replaceChildren(...[
    name && element("button", name, { className: number < 0 ? "speaker unknown" : "speaker", tabIndex: -1, title, dir: "auto" }),
    time && element("button", time, { className: "time", tabIndex: -1, title: "Play from here" }),
  ].filter(Boolean));
  // Steps of the golden angle keep any number of colours apart.
  label.style.setProperty("--hue", 260 + 137.5 * number);
}

function mark(changes) {
  const marks = { corrected: [], accepted: [], suggested: [], doubtful: [], edited: [] };
  const covered = new Set();
  for (const { change, first, stop } of changes) {
    marks[change.kind === "suggestions" ? "suggested" : change.checked ? "accepted" : "corrected"].push(coreOf({ first, stop }));
    for (let at = first; at < stop; at++) covered.add(at);
  }
  draft.words.forEach((word, at) => {
    const kind = isDoubtful(word) ? "doubtful" : word.was !== undefined && word.was !== word.text && "edited";
    if (kind && !covered.has(at)) marks[kind].push(draft.layout.stretchOf({ first: at, stop: at + 1 }));
  });
  for (const [name, stretches] of Object.entries(marks)) paint(name, stretches);
}

function summary(speakers, changes) {
  const { about, words } = draft.transcript;
  const count = (kind) => changes.filter(({ change }) => change.kind === kind).length + (about[kind]?.length ?? 0);
  const parts = [about.duration !== null && clock(about.duration), counted(words.length - Number(words.at(-1)?.text === ""), "word")];
  if (speakers.length) parts.push(counted(speakers.length, "speaker"));
  if (count("corrections")) parts.push(counted(count("corrections"), "correction"));
  if (count("suggestions")) parts.push(counted(count("suggestions"), "suggestion"));
  return parts.filter(Boolean).join(" · ");
}

draft.on("open", () => {
  const { transcript } = draft;
  byId("empty").hidden = Boolean(transcript);
  byId("result").hidden = !transcript;
  byId("title").textContent = transcript?.name ?? "";
  byId("notes").replaceChildren(noteItems(transcript?.warnings ?? [], transcript?.about.skipped_terms));
  host.replaceChildren();
  watcher.disconnect();
});
draft.on("words", draw);
