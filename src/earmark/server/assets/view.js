// The words on the screen: a line for each sentence, and a heading for each turn.
import { isDoubtful, standing } from "./changes.js";
import { draft } from "./draft.js";
import { byId, clock, counted, element, noteItems } from "./elements.js";
import { linesOf, speakersOf } from "./words.js";

const spans = new WeakMap();
// Each line's elements, by its first word. An edit draws only the lines that it changed.
let drawn = new Map();

export const spanOf = (word) => spans.get(word);

/** The place of the word that an element stands for: a word, a line's time or a turn's heading. */
export const placeOf = (target) => draft.words.indexOf(target.closest(".word, .time, .speaker")?.word);

function draw() {
  if (!draft.transcript) return;
  const { words } = draft;
  const changes = standing(words).map(({ change }) => change);
  const [ids, speakers] = [new Set(changes.map(({ id }) => id)), speakersOf(words)];
  const [before, wanted] = [drawn, []];
  drawn = new Map();
  let speaker = speakers.length ? undefined : null;
  for (const line of linesOf(words)) {
    const old = before.get(line[0]);
    const isSame = old?.line.length === line.length && line.every((word, at) => word === old.line[at]);
    const made = isSame ? old : { line, row: row(line, ids) };
    drawn.set(line[0], made);
    if (line[0].speaker !== speaker) {
      speaker = line[0].speaker;
      made.heading ??= heading(line[0]);
      wanted.push(made.heading);
      // Steps of the golden angle keep any number of colours apart.
      made.heading.style.setProperty("--hue", 260 + 137.5 * speakers.indexOf(speaker));
    }
    wanted.push(made.row);
  }
  if (!words.length) wanted.push(element("p", draft.transcript.done.length ? "No words are left." : "No speech heard."));
  reconcile(byId("transcript"), wanted);
  byId("summary").textContent = summary(speakers, changes);
}

/** Elements that stay are not moved, so they keep the focus and the page does not jump. */
function reconcile(parent, wanted) {
  const staying = new Set(wanted);
  for (const child of [...parent.children]) if (!staying.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

function heading(word) {
  const title = "Rename this speaker, or give the turn to another";
  const button = element("button", word.speaker ?? "Unknown", { tabIndex: -1, title, dir: "auto" });
  return element("h3", button, { className: "speaker", word });
}

function row(line, ids) {
  const text = element("p", [], { dir: "auto" });
  let mark;
  for (const word of line) {
    const changes = word.changes?.filter(({ id }) => ids.has(id)) ?? [];
    const [correction, suggestion] = ["corrections", "suggestions"].map((kind) => changes.find((each) => each.kind === kind));
    const span = element("span", word.text, { className: "word", word });
    spans.set(word, span);
    span.classList.toggle("suggested", Boolean(suggestion));
    span.classList.toggle("doubtful", !changes.length && isDoubtful(word));
    span.classList.toggle("edited", !correction && word.was !== undefined && word.was !== word.text);
    if (suggestion) span.title = `Perhaps ${suggestion.other}`;
    if (!correction) {
      text.append(span, " ");
    } else if (mark?.change === correction.id) {
      mark.append(" ", span);
    } else {
      mark = element("mark", span, { change: correction.id, title: `Without the list: ${correction.other}` });
      mark.classList.toggle("checked", Boolean(correction.checked));
      text.append(mark, " ");
    }
  }
  if (!draft.transcript.timed) return element("div", text, { className: "untimed" });
  return element("div", [element("button", clock(line[0].start), { className: "time", tabIndex: -1, word: line[0] }), text]);
}

function summary(speakers, changes) {
  const { about, words } = draft.transcript;
  const count = (kind) => changes.filter((change) => change.kind === kind).length + (about[kind]?.length ?? 0);
  const parts = [about.duration !== null && clock(about.duration), counted(words.length, "word")];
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
  if (!transcript) byId("transcript").replaceChildren();
  drawn = new Map();
});
draft.on("words", draw);
