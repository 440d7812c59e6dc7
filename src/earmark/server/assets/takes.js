// Sound from the microphone. It is stored as it comes, so that a closed tab or a crash keeps it.
// A take is known by the time at which it began.
import * as storage from "./storage.js";

// The rate of the realtime protocol's PCM.
export const SAMPLE_RATE = 24000;
const piecesOf = (take) => IDBKeyRange.bound([take, 0], [take, Infinity]);

export class Take {
  #began = Date.now();
  #pieces = [];
  #unstored = [];
  #storing = Promise.resolve();
  #release;
  #onNotKept;
  samples = 0;

  constructor(onNotKept) {
    this.#onNotKept = onNotKept;
    // The lock tells other tabs that this take is still being made.
    const ended = new Promise((resolve) => (this.#release = resolve));
    navigator.locks.request(`take ${this.#began}`, () => ended);
  }

  add(pcm) {
    const seconds = () => Math.floor(this.samples / SAMPLE_RATE);
    const before = seconds();
    this.#unstored.push(pcm);
    this.samples += pcm.length;
    if (seconds() > before) this.#store();
  }

  /** The whole, as a file. */
  async finish() {
    if (this.#unstored.length) this.#store();
    await this.#storing;
    this.#release();
    return wav(this.#began, this.#pieces);
  }

  /** Remove what was stored of it. */
  async discard() {
    await forgetTake(this.#began).catch(this.#onNotKept);
    this.#release();
  }

  #store() {
    const piece = new Blob(this.#unstored.splice(0));
    this.#storing = storage.put("takes", [this.#began, this.#pieces.push(piece)], piece).catch(this.#onNotKept);
  }
}

/** Those that have no transcript, and that no tab is still making. */
export async function unfinishedTakes() {
  const takes = new Set((await storage.keys("takes")).map(([take]) => take));
  const held = takes.size ? ((await navigator.locks.query()).held ?? []) : [];
  return [...takes].filter((take) => !held.some(({ name }) => name === `take ${take}`));
}

export async function readTake(take) {
  const pieces = await storage.values("takes", piecesOf(take));
  // Copied, since the stored pieces are deleted once the take has a transcript.
  const copies = [];
  for (const piece of pieces) copies.push(new Blob([await piece.arrayBuffer()]));
  return wav(take, copies);
}

export const forgetTake = (take) => storage.remove("takes", piecesOf(take));
/** Whether a file was made of a take, which its `lastModified` then names. */
export const isTake = ({ name, lastModified }) => name === nameOfTake(lastModified);

export function nameOfTake(take) {
  // Swedish writes dates in ISO's order.
  return `Recording ${new Date(take).toLocaleString("sv").replaceAll(":", ".")}.wav`;
}

/** 16-bit mono PCM behind a RIFF header. */
function wav(take, pieces) {
  const bytes = pieces.reduce((sum, { size }) => sum + size, 0);
  const header = [
    "RIFF", Uint32Array.of(36 + bytes), "WAVEfmt ", Uint32Array.of(16),
    Uint16Array.of(1, 1), Uint32Array.of(SAMPLE_RATE, 2 * SAMPLE_RATE), Uint16Array.of(2, 16),
    "data", Uint32Array.of(bytes),
  ];
  return new File([...header, ...pieces], nameOfTake(take), { type: "audio/wav", lastModified: take });
}
