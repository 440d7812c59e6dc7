// The browser's database.
//   shelf        a transcript's id → its name, date, recording, revision and perhaps `summary`; with `isWaiting`, it has no transcript yet
//   transcripts  the same id → the whole of it
//   recordings   a recording's id → the file; `[id, "playable"]` → the copy that browsers can play
//   takes        [start time, number] → a second of sound from the microphone, until it is transcribed

const STORES = ["shelf", "transcripts", "recordings", "takes"];
let opening;

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function database() {
  opening ??= new Promise((resolve, reject) => {
    // A higher version would wait for every tab of release 0.3.0 to close.
    const request = indexedDB.open("earmark", 1);
    request.onupgradeneeded = () => {
      for (const name of STORES) request.result.createObjectStore(name);
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  return opening;
}

/** Run `work` on the named stores, and give its request's result once all of it is stored. */
async function transaction(names, mode, work) {
  const opened = (await database()).transaction(names, mode);
  const request = work(...names.map((name) => opened.objectStore(name)));
  return new Promise((resolve, reject) => {
    opened.oncomplete = () => resolve(request?.result);
    opened.onabort = () => reject(opened.error ?? new Error("it was interrupted"));
  });
}

// Where nothing can be read, nothing could be stored, and storing is what reports it.
const read = (name, work) => transaction([name], "readonly", work).catch(() => undefined);

export const get = (name, key) => read(name, (store) => store.get(key));
export const values = async (name, range) => (await read(name, (store) => store.getAll(range))) ?? [];
export const keys = async (name) => (await read(name, (store) => store.getAllKeys())) ?? [];
export const put = (name, key, value) => transaction([name], "readwrite", (store) => store.put(value, key));
export const remove = (name, key) => transaction([name], "readwrite", (store) => store.delete(key));
export const clear = () => transaction(STORES, "readwrite", (...stores) => {
  for (const store of stores) store.clear();
});

/** Store the next revision. Gives false, and stores nothing, if another tab got there first. */
export async function putTranscript(transcript) {
  const { id, name, created, recording, revision } = transcript;
  let isNext = false;
  await transaction(["shelf", "transcripts"], "readwrite", (shelf, transcripts) => {
    shelf.get(id).onsuccess = ({ target }) => {
      isNext = (target.result?.revision ?? 0) === revision;
      if (!isNext) return;
      shelf.put({ id, name, created, recording, revision: revision + 1 }, id);
      transcripts.put({ ...transcript, revision: revision + 1 }, id);
    };
  });
  if (isNext) transcript.revision++;
  return isNext;
}

/** Note on the shelf what it shows of a transcript. Storing the next revision drops the note. */
export function putSummary({ id, revision }, summary) {
  return transaction(["shelf"], "readwrite", (shelf) => {
    shelf.get(id).onsuccess = ({ target }) => {
      if (target.result?.revision === revision) shelf.put({ ...target.result, summary }, id);
    };
  });
}

/** Its recording goes too, unless another entry of the shelf has the same one. */
export function removeEntry({ id, recording }) {
  return transaction(["shelf", "transcripts", "recordings"], "readwrite", (shelf, transcripts, recordings) => {
    shelf.delete(id);
    transcripts.delete(id);
    shelf.getAll().onsuccess = ({ target }) => {
      if (target.result.some((other) => other.recording.id === recording.id)) return;
      recordings.delete(recording.id);
      recordings.delete([recording.id, "playable"]);
    };
  });
}
