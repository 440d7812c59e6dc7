// Elements are built here, from nodes and strings, so that no text is ever read as markup.

/** @type {<Id extends string>(id: Id) => ElementWithId<Id>} */
export const byId = (id) => /** @type {any} */ (document.getElementById(id));

export function element(tag, children, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of [children].flat()) made.append(child);
  return made;
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function noteItems(warnings, skippedTerms = []) {
  const items = new DocumentFragment();
  const skipped = skippedTerms.map(({ term, reason }) => `Skipped “${term}”: ${reason}`);
  for (const text of [...warnings, ...skipped]) {
    items.append(element("li", text, { className: "warning" }));
  }
  return items;
}

export function clock(seconds) {
  const full = new Date(seconds * 1000).toISOString().slice(11, 19);
  return full.replace(/^00:0?|^0/, "");
}

export function size(bytes) {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return `${(bytes / 1e6).toLocaleString("en", { maximumFractionDigits: 1 })} MB`;
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", [], { href, download: name }).click();
  // A browser may ask where to save the file before it reads it.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

/** For a button whose second click would undo or repeat the first. */
export function onSingleClick(button, act) {
  button.addEventListener("click", (event) => event.detail > 1 || act());
}
