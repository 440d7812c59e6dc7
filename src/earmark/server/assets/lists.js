// The named lists, as this browser keeps them: `{ id, name, text }`, with a term on each line of `text`.
// A list from the server's store also has `base`: the text as the server last had it.
import { onErase } from "./erasing.js";
import { lasting, thisTab } from "./settings.js";
import { newId } from "./storage.js";

// Release 0.3.0 had one list, under `terms`. Its text stays there, where a tab of that release still reads and writes it.
const FIRST = { id: "first", name: "My list" };
const PREFIX = "list.";
// Those that the browser would not keep, by id. They last as long as the tab.
const refused = new Map();
let chosenId = thisTab.get("chosen") ?? lasting.get("chosen");

/** Has a `change` event when any tab has changed a list, and `choose` when this tab chooses one. */
export const lists = new EventTarget();
export const isShared = (list) => list?.base !== undefined;
export const isKept = (id) => !refused.has(id);
/** The id and name of the list that a transcript was made with. */
export const listOf = (transcript) => transcript?.list ?? FIRST;
export const reference = ({ id, name }) => ({ id, name });
export const chosenList = () => readList(chosenId) ?? allLists()[0];
const tell = (type) => lists.dispatchEvent(new Event(type));
const keptIds = () => new Set([...lasting.names(PREFIX), ...refused.keys()]);

/** Gives nothing if it has been deleted. */
export function readList(id) {
  const kept = refused.get(id) ?? JSON.parse(lasting.get(PREFIX + id));
  if (id !== FIRST.id || refused.has(id)) return kept ?? undefined;
  const text = lasting.get("terms");
  return kept || text || !keptIds().size ? { ...FIRST, ...kept, text: text ?? "" } : undefined;
}

/** By name. There is always one. */
export function allLists() {
  return [...keptIds().add(FIRST.id)].map(readList).filter(Boolean).sort((a, b) => a.name.localeCompare(b.name));
}

export function writeList(list) {
  const { id, name, text } = list;
  // `text` and `base` are one value. If only one were kept, the difference would pass for an edit.
  const isStored = id === FIRST.id
    ? lasting.set("terms", text || null) && ((name === FIRST.name && !keptIds().size) || lasting.set(PREFIX + id, JSON.stringify({ name })))
    : lasting.set(PREFIX + id, JSON.stringify(list));
  if (isStored) refused.delete(id);
  else refused.set(id, list);
  tell("change");
}

export function makeList(fields) {
  const [first, made] = [readList(FIRST.id), { id: newId(), text: "", ...fields }];
  // The first list needs no entry while it is the only one.
  if (first && !lasting.set(PREFIX + first.id, JSON.stringify({ name: first.name }))) refused.set(first.id, first);
  writeList(made);
  return made;
}

export function removeList(id) {
  // The last one makes way for a new id, which none of its transcripts has.
  if (allLists().length === 1) makeList({ name: FIRST.name });
  forget(id);
  tell("change");
}

export function chooseList(id) {
  if (!readList(id) || id === chosenList().id) return;
  chosenId = id;
  for (const area of [thisTab, lasting]) area.set("chosen", id);
  tell("change");
  tell("choose");
}

function forget(id) {
  refused.delete(id);
  lasting.set(PREFIX + id, null);
  if (id === FIRST.id) lasting.set("terms", null);
}

/** `mine` with the changes that made `theirs` of `base`. All three are texts, compared by the line. */
export function mergedLines(base, mine, theirs) {
  const [old, own, other] = [base, mine, theirs].map((text) => new Set(text.split("\n")));
  const kept = (mine ? mine.split("\n") : []).filter((line) => !isTerm(line) || other.has(line) || !old.has(line));
  return [...kept, ...[...other].filter((line) => line && !old.has(line) && !own.has(line))].join("\n");
}

export const isTerm = (line) => !/^\s*(# |$)/.test(line);
/** The term and its aliases. */
export const partsOf = (line) => line.split("|").map((part) => part.trim().replace(/^"([^"]*)"$/, "$1"));
export const folded = (text) => text.normalize().toLowerCase();

addEventListener("storage", () => tell("change"));
onErase(() => {
  for (const id of keptIds().add(FIRST.id)) forget(id);
  for (const area of [thisTab, lasting]) area.set("chosen", null);
  tell("change");
});
