// The open transcript. Its words never change: an edit puts new ones in their place, and can be undone.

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

  on(type, listener) {
    this.addEventListener(type, listener);
  }

  open(transcript) {
    this.#tell("closing");
    this.transcript = transcript;
    this.#tell("open", "words");
  }

  /** Take a later revision. Words that are the same stay the same objects, and so stay on the screen. */
  update(transcript) {
    // Where words have no times, only their neighbours tell them apart.
    const keyOf = (word, at, words) => JSON.stringify([word, word.end || words[at - 1]?.text]);
    const same = Map.groupBy(this.words, (word, at) => keyOf(word, at, this.words));
    const words = transcript.words.map((word, ...place) => same.get(keyOf(word, ...place))?.shift() ?? word);
    this.transcript = { ...transcript, words };
    this.#tell("words");
  }

  /** Each splice puts `words` in place of those from `first` to `stop`. They are in order, and apart. */
  edit(splices) {
    const { done } = this.transcript;
    if (done.push(this.#spliced(splices)) > MOST_UNDO_STEPS) done.shift();
    this.transcript.undone = [];
    this.#tell("words", "edit");
  }

  /** Both give the place of the first word that changed, or nothing if there was nothing to do. */
  undo() {
    return this.#step(this.transcript.done, this.transcript.undone);
  }

  redo() {
    return this.#step(this.transcript.undone, this.transcript.done);
  }

  #step(from, to) {
    const splices = from.pop();
    if (!splices) return undefined;
    to.push(this.#spliced(splices));
    this.#tell("words", "edit");
    return splices[0].first;
  }

  /** Gives the splices that take these back. */
  #spliced(splices) {
    const [old, parts, inverse] = [this.words, [], []];
    let [done, shift] = [0, 0];
    for (const { first, stop, words } of splices) {
      parts.push(old.slice(done, first), words);
      inverse.push({ first: first + shift, stop: first + shift + words.length, words: old.slice(first, stop) });
      shift += words.length - (stop - first);
      done = stop;
    }
    this.transcript.words = [...parts, old.slice(done)].flat();
    return inverse;
  }

  #tell(...types) {
    for (const type of types) this.dispatchEvent(new Event(type));
  }
}

export const draft = new Draft();
