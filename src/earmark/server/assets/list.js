// The box, which shows the chosen list, and adding to any list.
// Without a list as their argument, the exports mean the open transcript's, whichever is chosen.
import { draft } from "./draft.js";
import { byId, counted, download, noteItems } from "./elements.js";
import { chosenList, folded, isKept, isTerm, listOf, lists, makeList, mergedLines, partsOf, readList, writeList } from "./lists.js";
import { server } from "./server.js";
import { sync } from "./sharing.js";

const box = byId("terms");
const [notKept] = noteItems(["This browser will not keep the list. Download it to keep it."]).children;
// The list in the box, as this tab last read or wrote it.
let shown;

export const listText = (list = listOf(draft.transcript)) => readList(list.id)?.text ?? "";
export const listName = (list = listOf(draft.transcript)) => (readList(list.id) ?? list).name;
export const isListed = (entry, list = listOf(draft.transcript)) => !withEntries([entry], list).count;

/** Add entries such as `Nguyen | win`. Gives the number of lines that were added or gained an alias. */
export function addToList(entries, list = listOf(draft.transcript)) {
  const { text, count } = withEntries(entries, list);
  if (!count) return 0;
  // A deleted list comes back, since no other client's may have the name.
  writeList({ ...(readList(list.id) ?? makeList({ id: list.id, name: list.name })), text });
  if (list.id === shown.id && !isTyping()) box.scrollTop = box.scrollHeight;
  sync(list.id);
  return count;
}

/** Put lines in place of `text`, unless it is gone or the user has typed on at its end. */
export function replaceInList(text, lines, { id }) {
  const list = readList(id);
  const at = list?.text.lastIndexOf(text) ?? -1;
  if (at < 0) return false;
  const [before, after] = [list.text.slice(0, at), list.text.slice(at + text.length)];
  if (/^.*\S/.test(after)) return false;
  const caret = box.selectionStart;
  writeList({ ...list, text: before + (/\S.*$/.test(before.slice(-500)) ? "\n" : "") + lines.join("\n") + after });
  const place = caret <= at ? caret : box.value.length - Math.min(list.text.length - caret, after.length);
  if (id === shown.id) box.setSelectionRange(place, place);
  return true;
}

function withEntries(entries, list) {
  // The line that is being typed stays, even if it is empty so far.
  const kept = isTyping() && list.id === shown.id ? listText(list) : listText(list).trimEnd();
  const lines = kept ? kept.split("\n") : [];
  const places = new Map(lines.map((line, at) => [folded(partsOf(line)[0]), at]));
  let count = 0;
  for (const entry of entries) {
    const [term, ...aliases] = partsOf(entry);
    const at = places.get(folded(term));
    if (at === undefined) {
      places.set(folded(term), lines.push(entry) - 1);
      count++;
      continue;
    }
    const [listed, ...known] = partsOf(lines[at]);
    const added = aliases.filter((alias) => !known.map(folded).includes(folded(alias)));
    if (added.length) {
      lines[at] = [listed, ...known, ...added].join(" | ");
      count++;
    }
  }
  return { text: lines.join("\n"), count };
}

const isTyping = () => document.activeElement === box;

function save() {
  // Another tab may have changed or deleted the list, and this one not have heard yet.
  const list = readList(shown.id) ?? shown;
  writeList({ ...list, text: list.text === shown.text ? box.value : mergedLines(shown.text, box.value, list.text) });
}

function show() {
  shown = chosenList();
  if (box.value !== shown.text) fill(shown.text);
  if (isKept(shown.id)) notKept.remove();
  else byId("term-notes").prepend(notKept);
  const own = shown.text.split("\n").filter(isTerm).length;
  const standing = Number(server.standingTerms);
  const parts = [own && counted(own, "term"), standing && `${standing} from the server`];
  byId("term-count").textContent = parts.filter(Boolean).join(" + ");
  byId("download-list").hidden = !own;
}

/** The caret stays in its line, wherever that has gone. */
function fill(text) {
  const [above, lines] = [box.value.slice(0, box.selectionStart).split("\n"), text.split("\n")];
  const line = box.value.split("\n")[above.length - 1];
  const row = lines[above.length - 1] !== line && lines.includes(line) ? lines.lastIndexOf(line) : above.length - 1;
  box.value = text;
  const place = [...lines.slice(0, row), above.at(-1)].join("\n").length;
  if (isTyping()) box.setSelectionRange(place, place);
}

box.addEventListener("input", save);
lists.addEventListener("change", show);
byId("download-list").addEventListener("click", () => {
  download(new Blob([`${box.value.trimEnd()}\n`], { type: "text/plain" }), `${shown.name}.txt`);
});
show();
