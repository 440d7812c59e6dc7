// The result: turns, words that play, corrections and suggestions, and the downloads.
import { byId, counted, element, noteItems } from "./elements.js";

// A word's sound starts a little before the time that a model gives it.
const LEAD_SECONDS = 0.15;
const player = byId("player");
let timed = [];
let playing = null;
const urls = [];

export function show(file, { files, unavailable, warnings }) {
  const transcript = JSON.parse(new TextDecoder().decode(bytes(files.json)));
  const { text, words, segments } = transcript;
  const [corrections, suggestions] = [transcript.corrections ?? [], transcript.suggestions ?? []];
  // A system that times or labels only its sentences has them played whole.
  const byWord = words?.length && (isLabelled(words) || !isLabelled(segments ?? []));
  const pieces = (byWord ? words : (segments ?? [])).map(playable);
  timed = pieces.toSorted((a, b) => middle(a) - middle(b));
  for (const correction of corrections) {
    for (const piece of piecesOf(correction, correction.term)) piece.correction = correction;
  }
  for (const suggestion of suggestions) {
    for (const { span } of piecesOf(suggestion, suggestion.replaced)) {
      span.classList.add("doubted");
      span.title = `Perhaps ${suggestion.term}`;
    }
  }
  const speakers = [...new Set(pieces.map((piece) => piece.speaker).filter(Boolean))];
  urls.splice(0).forEach(URL.revokeObjectURL);
  byId("title").textContent = file.name;
  byId("summary").textContent = summary(transcript, speakers);
  byId("notes").replaceChildren(noteItems(warnings, transcript.skipped_terms));
  byId("downloads").replaceChildren(...downloads(file.name, files), ...excuses(unavailable));
  byId("transcript").replaceChildren(
    pieces.length ? lines(pieces, segments ?? [], speakers) : element("p", text.trim() || "No speech heard."),
  );
  byId("corrections").replaceChildren(...changes(corrections));
  byId("suggestions").replaceChildren(...doubts(suggestions));
  player.hidden = false;
  player.src = urlOf(file);
  byId("empty").hidden = true;
  byId("result").hidden = false;
  // On a narrow screen, the result is below the form.
  byId("summary").scrollIntoView({ block: "nearest" });
}

function summary({ duration, text, corrections, suggestions }, speakers) {
  const parts = [clock(duration), counted(text.split(/\s+/).filter(Boolean).length, "word")];
  if (speakers.length) parts.push(counted(speakers.length, "speaker"));
  if (corrections) parts.push(counted(corrections.length, "correction"));
  if (suggestions?.length) parts.push(counted(suggestions.length, "suggestion"));
  return parts.join(" · ");
}

function downloads(name, files) {
  return Object.entries(files).map(([format, base64]) => {
    const download = `${name.replace(/\.[^.]*$/, "")}.${format}`;
    const href = urlOf(new Blob([bytes(base64)], { type: "application/octet-stream" }));
    return element("a", format, { download, href });
  });
}

/** A format that the server cannot write says why when it is asked for. */
function excuses(unavailable) {
  return Object.entries(unavailable).map(([format, reason]) => {
    const note = noteItems([`No ${format} from this server: ${reason}`]).firstChild;
    return element("button", format, { title: reason, onclick: () => byId("notes").prepend(note) });
  });
}

function bytes(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

function isLabelled(pieces) {
  return pieces.some((piece) => piece.speaker);
}

function playable(piece) {
  const span = element("span", piece.text, { className: "word", onclick: () => play(piece.start) });
  return { ...piece, span };
}

function middle({ start, end }) {
  return (start + end) / 2;
}

/** The pieces at a change's time. Where two people talk at once, those of the one who said `text`. */
function piecesOf({ start, end }, text) {
  let [first, stop] = [0, timed.length];
  while (first < stop) {
    const half = (first + stop) >> 1;
    if (middle(timed[half]) < start) first = half + 1;
    else stop = half;
  }
  while (stop < timed.length && middle(timed[stop]) <= end) stop++;
  const within = timed.slice(first, stop);
  const said = within.find((piece) => piece.text.includes(text.split(" ")[0])) ?? within[0];
  return within.filter((piece) => piece.speaker === said.speaker);
}

/** A line for each sentence, and a heading for each turn. */
function lines(pieces, segments, speakers) {
  const place = ({ start, speaker }) => `${start} ${speaker}`;
  const starts = new Set(segments.map(place));
  const all = new DocumentFragment();
  let line, mark;
  let previous = null;
  for (const piece of pieces) {
    const { speaker, correction, span } = piece;
    const isTurn = speaker !== previous;
    previous = speaker;
    if (isTurn) all.append(heading(speaker ?? "Unknown", speakers.indexOf(speaker)));
    if (starts.delete(place(piece)) || isTurn || !line) {
      line = element("p", [], { dir: "auto" });
      const onclick = () => play(piece.start);
      all.append(element("div", [element("button", clock(piece.start), { className: "time", onclick }), line]));
    }
    if (!correction) {
      line.append(span, " ");
    } else if (mark?.correction === correction && line.contains(mark)) {
      mark.append(" ", span);
    } else {
      mark = element("mark", span, { correction, title: `Without the list: ${correction.replaced}` });
      line.append(mark, " ");
    }
  }
  return all;
}

function heading(name, number) {
  const made = element("h3", name, { className: "speaker", dir: "auto" });
  // Steps of the golden angle keep any number of colours apart.
  made.style.setProperty("--hue", 260 + 137.5 * number);
  return made;
}

/** A button for each kind of change, which goes through its places in turn. */
function changes(corrections) {
  const kinds = Map.groupBy(corrections, ({ replaced, term }) => `${replaced}\n${term}`);
  return [...kinds.values()].map((places) => {
    const { replaced, term } = places[0];
    const times = places.length > 1 ? ` ×${places.length}` : "";
    let turn = 0;
    const onclick = () => visit(places[turn++ % places.length], term);
    return element("button", [element("del", replaced), " → ", element("b", term), times], { onclick });
  });
}

/** A button for each suggestion, since each has a probability of its own. */
function doubts(suggestions) {
  const buttons = suggestions.map((suggestion) => {
    const { start, replaced, term, confidence } = suggestion;
    const parts = [element("small", clock(start)), ` ${replaced} → `, element("b", term), "?"];
    if (confidence !== null) parts.push(" ", element("small", `${Math.round(confidence * 100)}%`));
    return element("button", parts, { onclick: () => visit(suggestion, replaced) });
  });
  return buttons.length ? [element("small", "Too doubtful to change:"), ...buttons] : [];
}

function visit(change, text) {
  (piecesOf(change, text)[0] ?? wordAt(change.start))?.span.scrollIntoView({ block: "center" });
  play(change.start);
}

function play(seconds) {
  player.currentTime = Math.max(seconds - LEAD_SECONDS, 0);
  player.play().catch(() => {}); // The error event says why.
}

function wordAt(seconds) {
  return timed.findLast((word) => word.start <= seconds);
}

function follow() {
  const word = player.paused ? null : wordAt(player.currentTime + LEAD_SECONDS + 0.01);
  if (word !== playing) {
    playing?.span.classList.remove("playing");
    word?.span.classList.add("playing");
    playing = word;
  }
  if (!player.paused) requestAnimationFrame(follow);
}

function urlOf(blob) {
  urls.push(URL.createObjectURL(blob));
  return urls.at(-1);
}

function clock(seconds) {
  const full = new Date(seconds * 1000).toISOString().slice(11, 19);
  return full.replace(/^00:0?|^0/, "");
}

player.addEventListener("play", follow);
player.addEventListener("error", () => {
  player.hidden = true;
  byId("notes").append(noteItems(["This browser cannot play this kind of file."]));
});
