// The open transcript. Its words never change: an edit puts new ones in their place, and can be undone.
import { spliced } from "./splices.js";
import { layoutOf } from "./words.js";

const MOST_UNDO_STEPS = 200;

/**
 * Events: `closing` before another transcript is opened, `open`, `edit` after a change that needs
 * saving, and `words` after any change.
 */
class Draft extends EventTarget {
  /** As it is stored: `id`, `name`, `recording`, `about`, `timed`, `words`, `done`, `undone` and so on. */
  transcript = null;

  get words() {
    return this.transcript?.words ?? [];
  }

  get layout() {
    return layoutOf(this.words);
  }

  on(type, listener) {
    this.addEventListener(type, listener);
  }

  open(transcript) {
    this.#tell("closing");
    this.transcript = transcript;
    this.#tell("open", "words");
  }

  /** Take a later revision. Words that are the same stay the same objects, so the caret can follow them. */
  update(transcript) {
    // Where words have no times, only their neighbours tell them apart.
    const keyOf = (word, at, words) => JSON.stringify([word, word.end || words[at - 1]?.text]);
    const same = Map.groupBy(this.words, (word, at) => keyOf(word, at, this.words));
    const words = transcript.words.map((word, ...place) => same.get(keyOf(word, ...place))?.shift() ?? word);
    Object.assign(this.transcript, transcript, { words });
    this.#tell("words");
  }

  /** One step to undo. If it `amends` the last one, that is taken back first. */
  edit(splices, amends = false) {
    const { done } = this.transcript;
    if (amends) this.#splice(done.pop());
    if (splices.length && done.push(this.#splice(splices)) > MOST_UNDO_STEPS) done.shift();
    this.transcript.undone = [];
    this.#tell("words", "edit");
  }

  /** Set fields that are stored with the transcript, and are not undone. */
  note(fields) {
    Object.assign(this.transcript, fields);
    this.#tell("edit");
  }

  /** Both give the range of the first words that changed, or nothing if there was nothing to do. */
  undo() {
    return this.#step(this.transcript.done, this.transcript.undone);
  }

  redo() {
    return this.#step(this.transcript.undone, this.transcript.done);
  }

  #step(from, to) {
    const splices = from.pop();
    if (!splices) return undefined;
    to.push(this.#splice(splices));
    this.#tell("words", "edit");
    return to.at(-1)[0];
  }

  /** Gives the splices that take these back. */
  #splice(splices) {
    const old = this.words;
    let shift = 0;
    this.transcript.words = spliced(old, splices);
    return splices.map(({ first, stop, words }) => {
      const start = first + shift;
      shift += words.length - (stop - first);
      return { first: start, stop: start + words.length, words: old.slice(first, stop) };
    });
  }

  #tell(...types) {
    for (const type of types) this.dispatchEvent(new Event(type));
  }
}

export const draft = new Draft();
