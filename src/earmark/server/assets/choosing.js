// The controls above the box: choosing, making, renaming and deleting a list, and where it is kept.
import { askFor, giveKeys, labelled, nameField } from "./asking.js";
import { byId, element, noteItems } from "./elements.js";
import { untilErased } from "./erasing.js";
import { allLists, chooseList, chosenList, folded, isShared, lists, makeList, readList, removeList, writeList } from "./lists.js";
import { report } from "./problem.js";
import { keyEvents, server } from "./server.js";
import { createShared, deleteShared, hasUnsentEdits, outcomes, renameShared, sharedNames, sync } from "./sharing.js";

const RETRY_MILLISECONDS = 15_000;
// An option's value is a list's id, or this and the name of a shared list that this browser has no copy of.
const UNCOPIED = "server:";
const hasStore = server.storesLists === "true";
const chooser = /** @type {HTMLSelectElement} */ (byId("list"));
let names = [];
let offered = "";

/** The options of a chooser of lists. */
export function listOptions() {
  const { own = [], shared = [] } = Object.groupBy(allLists(), (list) => (isShared(list) ? "shared" : "own"));
  const uncopied = names.filter((name) => !shared.some((list) => list.name === name)).map((name) => ({ id: UNCOPIED + name, name }));
  const options = (some) => some.sort((a, b) => a.name.localeCompare(b.name)).map(({ id, name }) => new Option(name, id));
  if (!hasStore && !shared.length) return options(own);
  const groups = Object.entries({ "In this browser": own, "On the server": [...shared, ...uncopied] });
  return groups.filter(([, some]) => some.length).map(([label, some]) => element("optgroup", options(some), { label }));
}

/** The list that one of those options stands for. */
export function listFor(value) {
  if (!value.startsWith(UNCOPIED)) return readList(value);
  const name = value.slice(UNCOPIED.length);
  const list = allLists().find((each) => isShared(each) && each.name === name) ?? makeList({ name, base: "" });
  sync(list.id);
  return list;
}

function show() {
  const list = chosenList();
  const options = listOptions();
  // Replacing the options would close the menu under the user's hand.
  const contents = options.map((option) => option.outerHTML).join();
  if (contents !== offered) chooser.replaceChildren(...options);
  offered = contents;
  chooser.value = list.id;
  const { error, losses, skipped = [] } = outcomes.get(list.id) ?? {};
  const isUnsent = hasUnsentEdits(list);
  const state = stateOf(list, isUnsent, error, losses);
  if (byId("list-state").textContent !== state) byId("list-state").textContent = state;
  byId("list-state").classList.toggle("warning", Boolean(error || (isUnsent && losses)));
  byId("list-held").hidden = !(isUnsent && losses);
  byId("list-skipped").replaceChildren(noteItems([], skipped));
}

function stateOf(list, isUnsent, error, losses) {
  if (!isShared(list)) return hasStore ? "Kept in this browser only." : "";
  if (error) {
    const cause = error.status === 404 ? "The server no longer has this list." : error.message.replace(/\.?$/, ".");
    return `${cause} ${isUnsent ? "Your changes are kept in this browser until they can be saved." : "This is the browser's copy."}`;
  }
  if (!isUnsent) return outcomes.has(list.id) ? "Saved on the server, for everyone who uses it." : "Asking the server…";
  if (!losses) return "Saved to the server when you leave the box.";
  const more = losses.length > 3 ? `, and ${losses.length - 3} more` : "";
  return `Not saved, because the server's list would lose ${losses.slice(0, 3).join("; ")}${more}.`;
}

/** Fetch the names and the chosen list, and send what is waiting. */
async function refresh() {
  for (const list of allLists()) if (list.id === chosenList().id || hasUnsentEdits(list)) sync(list.id);
  if (hasStore) names = await sharedNames().catch(() => names); // A list that is chosen reports the failure.
  show();
}

function checkedName(field, isForServer, id) {
  const name = field.value.trim().replace(/\s+/g, " ");
  // The server's names are lower case and have no spaces. It refuses whatever else is wrong.
  if (isForServer) return name.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll(" ", "-");
  if (allLists().some((list) => list.id !== id && !isShared(list) && folded(list.name) === folded(name))) {
    throw new Error("You have a list of that name already.");
  }
  return name;
}

function make() {
  const from = chosenList();
  const name = nameField();
  const [sharing, copying] = [hasStore, false].map((checked) => element("input", [], { type: "checkbox", checked }));
  const fields = [labelled("Name", name)];
  if (hasStore) fields.push(labelled(sharing, "Keep it on the server, for everyone who uses it"));
  if (from.text.trim()) fields.push(labelled(copying, `Start with the terms of “${from.name}”`));
  askFor("New list", fields, "Create", async () => {
    const made = { name: checkedName(name, sharing.checked), text: copying.checked ? from.text : "" };
    if (sharing.checked) await createShared(made.name);
    const { id } = listFor(sharing.checked ? UNCOPIED + made.name : makeList(made).id);
    if (made.text) writeList({ ...readList(id), text: made.text });
    chooseList(id);
    sync(id);
  });
}

function rename() {
  const list = chosenList();
  const field = nameField(list.name);
  const caution = isShared(list) ? [element("small", "Colleagues and programs that use the old name will no longer find it.")] : [];
  askFor("Rename the list", [labelled("Name", field), ...caution], "Rename", async () => {
    const name = checkedName(field, isShared(list), list.id);
    if (name === list.name || !readList(list.id)) return;
    if (isShared(list)) await renameShared(list, name);
    else writeList({ ...readList(list.id), name });
    await refresh();
  });
}

async function remove() {
  const [list, erased] = [chosenList(), untilErased()];
  const place = isShared(list) ? "the server, for everyone who uses it" : "this browser";
  if (!confirm(`Delete the list “${list.name}” from ${place}? Transcripts that were made with it stay.`)) return;
  try {
    if (isShared(list)) await deleteShared(list);
    if (!erased.aborted) removeList(list.id);
  } catch (error) {
    report(`The list was not deleted. ${error.message}`, "lists");
  }
  await refresh();
}

chooser.addEventListener("change", () => chooseList(listFor(chooser.value).id));
byId("new-list").addEventListener("click", make);
byId("rename-list").addEventListener("click", rename);
byId("delete-list").addEventListener("click", remove);
giveKeys(chooser, byId("rename-list"), byId("delete-list"));
byId("save-list").addEventListener("click", () => sync(chosenList().id, true));
byId("revert-list").addEventListener("click", () => {
  const list = chosenList();
  writeList({ ...list, text: list.base });
  sync(list.id);
});
byId("list-held").addEventListener("click", () => chooser.focus()); // Its buttons are about to go.
lists.addEventListener("change", show);
lists.addEventListener("choose", () => sync(chosenList().id));
keyEvents.addEventListener("accepted", refresh);
for (const type of ["focus", "online"]) addEventListener(type, refresh);
setInterval(() => {
  for (const [id, { error }] of outcomes) if (error && hasUnsentEdits(readList(id))) sync(id);
}, RETRY_MILLISECONDS);
byId("shared-note").hidden = !hasStore;
show();
refresh();
