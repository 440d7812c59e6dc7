// Small values that outlast a reload. A browser may be set to refuse them.
import { byId } from "./elements.js";
import { onErase } from "./erasing.js";

/** @param {"localStorage" | "sessionStorage"} area */
function store(area) {
  return {
    get(name) {
      try {
        return window[area].getItem(`earmark.${name}`);
      } catch {
        return null;
      }
    },
    /** The rest of each name that starts with `prefix`. */
    names(prefix) {
      const start = `earmark.${prefix}`;
      try {
        return Object.keys(window[area]).filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
      } catch {
        return [];
      }
    },
    /** Whether the value was kept. `null` removes it. */
    set(name, value) {
      try {
        if (value === null) window[area].removeItem(`earmark.${name}`);
        else window[area].setItem(`earmark.${name}`, value);
        return true;
      } catch {
        return false;
      }
    },
  };
}

export const lasting = store("localStorage");
export const thisTab = store("sessionStorage");

// The key is a secret, so it goes when its tab is closed.
const FIELDS = { key: thisTab, speakers: lasting, style: lasting };

for (const [id, area] of Object.entries(FIELDS)) {
  const field = /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));
  field.value = area.get(id) ?? field.value;
  field.addEventListener("input", () => area.set(id, field.value));
}

onErase(() => {
  for (const [id, area] of Object.entries(FIELDS)) area.set(id, null);
  byId("key").value = "";
});
