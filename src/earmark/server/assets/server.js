// Asking the server, with the key if it wants one.
import { byId, size } from "./elements.js";
import { untilErased } from "./erasing.js";

const [WRONG_KEY, NO_KEY] = ["That API key is wrong.", "Enter this server's API key."];
const TYPED_MILLISECONDS = 400;
let isKeyInDoubt = false;
let keyTimer;

export const server = document.body.dataset;
/** Has an `accepted` event when a key works, after one was wrong or missing. */
export const keyEvents = new EventTarget();

/** The same request may succeed once the key is right. */
export class KeyError extends Error {}

export function key() {
  // A header cannot hold other characters, and no server's key does.
  return byId("key").value.trim().replace(/[^ -~]/g, "?");
}

/** The server's response, if it is no refusal. Nothing of it goes into the browser's cache. */
export async function send(path, /** @type {RequestInit} */ { headers = {}, signal = untilErased(), ...options } = {}) {
  const sent = key();
  if (server.asksForKey === "true" && !sent) throw refusedKey(sent);
  const authorized = sent ? { ...headers, Authorization: `Bearer ${sent}` } : headers;
  const response = await fetch(path, { ...options, headers: authorized, signal, cache: "no-store" }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer.");
  });
  if (response.status === 401) throw refusedKey(sent);
  if (response.ok && isKeyInDoubt && sent === key()) acceptKey();
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw Object.assign(new Error(body?.error?.message ?? `The server answered ${response.status}.`), { status: response.status });
}

/** Ask one of the page's own routes. With `fields`, they are posted as a form. */
export function ask(path, fields, signal) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields ?? {})) body.append(name, value);
  return send(`page/${path}`, { signal, ...(fields && { method: "POST", body }) });
}

export async function askJson(path, fields, signal) {
  return (await ask(path, fields, signal)).json();
}

/** A browser that is cut off in mid-upload does not show the server's reason. */
export function within(maxBytes, file) {
  if (file.size > maxBytes) throw new Error(`${file.name}: over ${size(maxBytes)}, the limit`);
  return file;
}

function refusedKey(sent) {
  byId("key-field").hidden = false; // The server may have been restarted with a key.
  isKeyInDoubt = true;
  if (sent !== key()) tryKeySoon();
  return new KeyError(sent ? WRONG_KEY : NO_KEY);
}

function acceptKey() {
  isKeyInDoubt = false;
  rewordMessages("");
  keyEvents.dispatchEvent(new Event("accepted"));
}

/** Put `text` in place of what any message says of the key. The rest of the message still holds. */
function rewordMessages(text) {
  for (const message of document.querySelectorAll("#problem, #alert, #said, .notes .warning")) {
    const said = [WRONG_KEY, NO_KEY].find((each) => message.textContent.includes(each));
    if (said) message.textContent = message.textContent.replace(said, text).trim();
  }
}

/** On a route that does no work. */
function tryKeySoon() {
  clearTimeout(keyTimer);
  keyTimer = setTimeout(() => {
    ask("jobs/none").catch((error) => error instanceof KeyError && rewordMessages(error.message));
  }, TYPED_MILLISECONDS);
}

byId("key").addEventListener("input", tryKeySoon);
byId("key-field").hidden = server.asksForKey !== "true";
