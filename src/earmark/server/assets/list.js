// The box of names and terms: its lines, kept in the browser and the same in every tab.
import { byId, counted, download, noteItems } from "./elements.js";
import { server } from "./server.js";
import { lasting } from "./settings.js";

const box = byId("terms");
const [notKept] = noteItems(["This browser will not keep the list. Download it to keep it."]).children;
// What this tab last read or wrote. If the store holds something else, another tab changed it.
let seen = "";

export const listText = () => box.value;

export function setList(text) {
  box.value = text;
  save();
}

/** Put lines in place of `text`, unless it is gone or the user has typed on at its end. */
export function replaceInList(text, lines) {
  const at = box.value.lastIndexOf(text);
  const [before, after] = [box.value.slice(0, at), box.value.slice(at + text.length)];
  if (at < 0 || /^.*\S/.test(after)) return false;
  const [caret, length] = [box.selectionStart, box.value.length];
  setList(before + (/\S.*$/.test(before.slice(-500)) ? "\n" : "") + lines.join("\n") + after);
  const place = caret <= at ? caret : box.value.length - Math.min(length - caret, after.length);
  box.setSelectionRange(place, place);
  return true;
}

/** Add entries such as `Nguyen | win`. Gives the number of lines that were added or gained an alias. */
export function addToList(entries) {
  const { lines, count } = merged(entries);
  if (!count) return 0;
  const above = box.value.slice(0, box.selectionStart).split("\n");
  setList(lines.join("\n"));
  if (isTyping()) {
    const place = [...lines.slice(0, above.length - 1), above.at(-1)].join("\n").length;
    box.setSelectionRange(place, place);
  } else {
    box.scrollTop = box.scrollHeight;
  }
  return count;
}

export const isListed = (entry) => !merged([entry]).count;

function merged(entries) {
  // The line that is being typed stays, even if it is empty so far.
  const kept = isTyping() ? box.value : box.value.trimEnd();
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
  return { lines, count };
}

const isTyping = () => document.activeElement === box;
const partsOf = (line) => line.split("|").map((part) => part.trim().replace(/^"([^"]*)"$/, "$1"));
const folded = (text) => text.normalize().toLowerCase();

function save() {
  const stored = lasting.get("terms") ?? "";
  if (stored !== seen) {
    const known = new Set([...seen.split("\n"), ...box.value.split("\n")]);
    const theirs = stored.split("\n").filter((line) => !known.has(line));
    if (theirs.length) box.value = [box.value.trimEnd(), ...theirs].join("\n");
  }
  if (lasting.set("terms", box.value || null)) {
    seen = box.value;
    notKept.remove();
  } else {
    byId("term-notes").prepend(notKept);
  }
  count();
}

function load() {
  box.value = seen = lasting.get("terms") ?? "";
  count();
}

function count() {
  const own = box.value.split("\n").filter((line) => !/^\s*(# |$)/.test(line)).length;
  const standing = Number(server.standingTerms);
  const parts = [own && counted(own, "term"), standing && `${standing} from the server`];
  byId("term-count").textContent = parts.filter(Boolean).join(" + ");
  byId("download-list").hidden = !own;
}

box.addEventListener("input", save);
addEventListener("storage", () => {
  if ((lasting.get("terms") ?? "") === seen) return;
  if (box.value === seen) load();
  else save();
});
byId("download-list").addEventListener("click", () => {
  download(new Blob([`${box.value.trimEnd()}\n`], { type: "text/plain" }), "terms.txt");
});
load();
