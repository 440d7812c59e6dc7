// Asking the server, with the key if it wants one.
import { byId, size } from "./elements.js";
import { untilErased } from "./erasing.js";

export const server = document.body.dataset;

/** The same request may succeed once the key is right. */
export class KeyError extends Error {}

export function key() {
  // A header cannot hold other characters, and no server's key does.
  return byId("key").value.trim().replace(/[^ -~]/g, "?");
}

/** The server's response. With `fields`, they are posted as a form. */
export async function ask(path, fields, signal = untilErased()) {
  const sent = key();
  const options = { signal, headers: sent ? { Authorization: `Bearer ${sent}` } : {} };
  if (fields) {
    Object.assign(options, { method: "POST", body: new FormData() });
    for (const [name, value] of Object.entries(fields)) options.body.append(name, value);
  }
  if (server.asksForKey === "true" && !sent) throw refusedKey(sent);
  const response = await fetch(`page/${path}`, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer.");
  });
  if (response.ok) return response;
  if (response.status === 401) throw refusedKey(sent);
  const body = await response.json().catch(() => null);
  throw Object.assign(new Error(body?.error?.message ?? `The server answered ${response.status}.`), { status: response.status });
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
  return new KeyError(sent ? "That API key is wrong." : "Enter this server's API key.");
}

byId("key-field").hidden = server.asksForKey !== "true";
