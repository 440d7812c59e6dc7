// Delete everything. In every tab, it ends whatever could still store something.

const otherTabs = new BroadcastChannel("earmark erasing");
const listeners = [];
let next = new AbortController();

/** A signal for work that starts now. */
export const untilErased = () => next.signal;
export const onErase = (listener) => listeners.push(listener);

export function stopEverything() {
  otherTabs.postMessage(null);
  stopHere();
}

function stopHere() {
  next.abort();
  next = new AbortController();
  for (const listener of listeners) listener();
}

otherTabs.addEventListener("message", stopHere);
