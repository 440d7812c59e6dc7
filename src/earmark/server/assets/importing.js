// Files and pasted text that add to the list. The server reads them, one at a time.
import { byId, counted, element, noteItems } from "./elements.js";
import { onErase, untilErased } from "./erasing.js";
import { addToList, listName, listText, replaceInList } from "./list.js";
import { chosenList, lists } from "./lists.js";
import { KeyError, askJson, keyEvents, server, within } from "./server.js";
import { sync } from "./sharing.js";

const TYPED_MILLISECONDS = 600;
const waitingForKey = [];
let reading = Promise.resolve();
let checkTimer;
let doubts = [];
let released;

export function addTermsFrom(file) {
  const note = element("li", `Reading ${file.name}…`);
  const [signal, list] = [untilErased(), chosenList()];
  byId("term-notes").prepend(note);
  enqueue(file.name, note, async () => {
    const found = await askJson("terms", { file: within(server.maxDocumentBytes, file) }, signal);
    note.textContent = `${file.name}: added ${counted(addToList(found.terms, list), "term")} to “${listName(list)}”`;
    const notes = found.notes.map((text) => element("li", text));
    note.after(...notes, noteItems(found.warnings, found.skipped_terms));
  });
}

/** Settles when all that was dropped or pasted is in the list, or has been refused. */
export async function listIsRead() {
  await reading;
  for (const task of waitingForKey.splice(0)) enqueue(...task);
  await reading;
}

/** The `terms` of a job. A shared list goes as its entries, so that their ids and weights count. */
export async function termsFor(list) {
  await listIsRead();
  const terms = await sync(list.id);
  return terms ? JSON.stringify({ terms }) : listText(list);
}

function enqueue(name, note, read) {
  reading = reading.then(read).catch((error) => {
    if (error.name === "AbortError") return;
    const isKey = error instanceof KeyError;
    if (isKey) waitingForKey.push([name, note, read]);
    const text = error.message.startsWith(name) ? error.message : `${name}: ${error.message}`;
    note.replaceChildren(element("span", isKey ? `${text} It will be read then.` : text, { className: "warning" }));
  });
}

/** Put a term on each line, where `text` in the box has commas between them or is prose. */
function tidy(text) {
  const note = element("li", []);
  const [signal, list] = [untilErased(), chosenList()];
  enqueue("The list", note, async () => {
    const { lines } = await askJson("lines", { terms: text }, signal);
    if (!lines || !replaceInList(text, lines, list)) return;
    check();
    note.textContent = `Read as ${counted(lines.length, "term")}. To keep a phrase or a name with a comma whole, put it in "quotes".`;
    byId("term-notes").prepend(note);
  });
}

/** Show what may be misread in the box. A failure can wait, since transcribing reports it. */
async function check() {
  const text = byId("terms").value;
  const found = text.trim() && (await askJson("lines", { terms: text }, untilErased()).catch(() => null));
  if (text !== byId("terms").value) return;
  for (const note of doubts) note.remove();
  doubts = [...noteItems(found?.warnings ?? []).children];
  byId("term-notes").prepend(...doubts);
}

function checkSoon() {
  clearTimeout(checkTimer);
  checkTimer = setTimeout(check, TYPED_MILLISECONDS);
}

byId("terms").addEventListener("input", checkSoon);
byId("terms").addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain").replace(/\r\n?/g, "\n").trim();
  if (/[,;，、；.]/.test(text)) tidy(text);
});
// Typed text too, once the box is left. If a press left it, that ends first, or its button would move.
byId("terms").addEventListener("change", async () => {
  const [text, { id }] = [byId("terms").value.trim(), chosenList()];
  await released;
  if (id === chosenList().id && /^.*[,;，、；].*$/.test(text)) tidy(text);
});
byId("terms").addEventListener("blur", async () => {
  const { id } = chosenList();
  await released;
  await reading;
  sync(id);
});
addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, resolve, { once: true });
  });
});
keyEvents.addEventListener("accepted", () => {
  listIsRead();
  checkSoon();
});
lists.addEventListener("choose", checkSoon);
onErase(() => waitingForKey.splice(0));
checkSoon();
