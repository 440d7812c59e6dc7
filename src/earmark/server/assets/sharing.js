// The lists in the server's store, which other people and programs change too.
// An edit is kept in the browser first. It is then made to the server's latest entries, under their ETag.
import { onErase, untilErased } from "./erasing.js";
import { isShared, isTerm, lists, mergedLines, readList, writeList } from "./lists.js";
import { entriesOf, lineOf, revised } from "./revising.js";
import { askJson, send } from "./server.js";

// A 412 means that someone else's write went through, so this many fail only in a crowd.
const MOST_TRIES = 8;
let syncing = Promise.resolve();

/** By a list's id, how its last exchange ended: with an `error`, with `losses` that keep its edits back, or neither. */
export const outcomes = new Map();
export const sharedNames = async () => (await (await send("v1/vocabularies")).json()).data.map(({ name }) => name);
const pathOf = (name) => `v1/vocabularies/${encodeURIComponent(name)}`;
const termLines = (text) => text.split("\n").filter(isTerm).sort().join("\n");
export const hasUnsentEdits = (list) => isShared(list) && list.text !== list.base && termLines(list.text) !== termLines(list.base);

const withEtag = async (response) => ({ ...(await response.json()), etag: response.headers.get("ETag") });
const get = (name, signal) => send(pathOf(name), { signal }).then(withEtag);

/** With no `etag`, only a new list is made. */
function put(name, terms, etag, signal) {
  const headers = { "Content-Type": "application/json", ...(etag ? { "If-Match": etag } : { "If-None-Match": "*" }) };
  return send(pathOf(name), { method: "PUT", headers, body: JSON.stringify({ terms }), signal }).then(withEtag);
}

const remove = (name, etag) => send(pathOf(name), { method: "DELETE", headers: { "If-Match": etag } });

/** What the list's file holds beyond the entries that the server gives. Writing those back would drop it. */
function unreadOf({ notes, warnings, skipped_terms: skipped }) {
  const unusable = skipped.filter(({ reason }) => !/^(conflicts|already listed)/.test(reason));
  const unread = [...notes, ...warnings].filter((note) => note.includes("not read"));
  return [...unread.map((note) => `a part of its file (${note})`), ...unusable.map(({ term }) => `the entry “${term}”`)];
}

/** New lines go through the server's reader, as those of any list do. */
const readLines = (lines, signal) => askJson("terms", { file: new File([lines.join("\n")], "list.txt") }, signal);

/** @type {<Result>(work: () => Promise<Result>) => Promise<Result>} */
function inTurn(work) {
  const done = syncing.then(work);
  syncing = done.then(() => {}, () => {});
  return done;
}

/** Send a shared list's edits, and fetch everyone else's. Gives its entries, unless that failed or it is not shared. */
export async function sync(id, mayLose = false) {
  if (!isShared(readList(id))) return undefined;
  const signal = untilErased();
  const { terms, ...outcome } = await inTurn(() => exchange(id, mayLose, signal)).catch((error) => ({ error, terms: undefined }));
  if (!signal.aborted) outcomes.set(id, outcome);
  lists.dispatchEvent(new Event("change"));
  return terms;
}

async function exchange(id, mayLose, signal, tries = 1) {
  const sent = readList(id);
  if (!sent) return {};
  let stored = await get(sent.name, signal);
  let skipped = [];
  if (hasUnsentEdits(sent)) {
    const { terms, lost, newLines } = revised(stored.terms, sent.base, sent.text);
    const read = newLines.length ? await readLines(newLines, signal) : { terms: [], skipped_terms: [] };
    const all = [...terms, ...entriesOf(read.terms.join("\n"))];
    const losses = [...new Set(lost), ...unreadOf(stored)];
    if (losses.length && !mayLose) return { terms: all, losses };
    skipped = read.skipped_terms;
    try {
      stored = await put(sent.name, all, stored.etag, signal);
    } catch (error) {
      if (error.status === 412 && tries < MOST_TRIES) return exchange(id, mayLose, signal, tries + 1);
      throw error;
    }
  }
  const [now, base] = [readList(id), [...new Set(stored.terms.map(lineOf))].join("\n")];
  // If another tab has been here meanwhile, what it fetched may be the newer.
  if (now?.base === sent.base) writeList({ ...now, base, text: mergedLines(sent.text, now.text, base) });
  return { terms: stored.terms, skipped };
}

/** Make an empty list in the store. */
export const createShared = (name) => put(name, []).catch(sayIfTaken);

/** The store cannot rename, so the list is copied. The copy stays only if the original can go unchanged. */
export const renameShared = ({ id, name }, newName) => inTurn(async () => {
  const stored = await get(name);
  const [loss] = unreadOf(stored);
  if (loss) throw new Error(`Rename its file on the server. Renamed here, it would lose ${loss}.`);
  const copy = await put(newName, stored.terms).catch(sayIfTaken);
  await remove(name, stored.etag).catch(async (error) => {
    if (error.status !== 412) throw new Error(`It was copied to “${newName}”, but “${name}” may be there still. ${error.message}`);
    await remove(newName, copy.etag);
    throw new Error("Someone has just changed the list. Try again.");
  });
  if (readList(id)) writeList({ ...readList(id), name: newName });
});

/** Unless someone has changed it since it was last shown here. */
export const deleteShared = ({ name, base, text }) => inTurn(async () => {
  const stored = await get(name).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  if (!stored) return;
  const known = new Set(`${base}\n${text}`.split("\n"));
  if (stored.terms.every((term) => known.has(lineOf(term)))) await remove(name, stored.etag);
  else throw new Error("Someone has added to it meanwhile. Look at it again.");
});

function sayIfTaken(error) {
  throw error.status === 412 ? new Error("The server has a list of that name already.") : error;
}

onErase(() => outcomes.clear());
