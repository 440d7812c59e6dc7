// Offering the names by which the talk introduces its speakers, one at a time, each with its evidence.
import { draft } from "./draft.js";
import { byId, clock, element } from "./elements.js";
import { askAbout } from "./held.js";
import { play } from "./player.js";
import { rename } from "./speakers.js";
import { opensTurn, speakersOf } from "./words.js";

// An edit may mend the spelling of a name, or give a turn to the one who was introduced.
const QUIET_MILLISECONDS = 2000;
let found = [];
let asked = "";
let timer;

const keyOf = ({ label, name }) => `${label}\n${name}`;

function waiting() {
  const speakers = found.length ? speakersOf(draft.words) : [];
  return found.filter((each) => speakers.includes(each.label) && !draft.transcript.declinedNames?.includes(keyOf(each)));
}

export function acceptName() {
  const [next] = waiting();
  if (!next) return;
  rename(next.label, next.name);
  byId("said").textContent = `${next.label} is now ${next.name}.`;
}

export function declineName() {
  draft.note({ declinedNames: [...(draft.transcript.declinedNames ?? []), keyOf(waiting()[0])] });
  show();
}

export function hearName() {
  const [next] = waiting();
  if (next) play(next.start);
}

async function look() {
  const speakers = speakersOf(draft.words);
  // A speaker with no name yet has a number or a letter.
  if (!speakers.some((speaker) => /\d|\b\p{L}$|^(left|right)$/iu.test(speaker))) return;
  // The server reads the whole transcript, so it is asked again only if a name or a turn has changed.
  const turns = draft.words.filter((_, at, words) => opensTurn(words, at)).map(({ speaker }) => speaker);
  const now = `${draft.transcript.id} ${turns} ${draft.layout.text.match(/(?<=[\p{L},] )\p{Lu}\p{L}+/gu)}`;
  if (now === asked) return;
  asked = now;
  // They are only an offer, so a server that is away is no error.
  const names = await askAbout("names").then((answer) => answer.json(), () => null);
  if (now !== asked) return;
  if (names) found = names;
  else asked = "";
  show();
}

function show() {
  const [next, ...later] = waiting();
  byId("name-offer").hidden = !next;
  if (!next) return;
  const evidence = element("small", `“${next.evidence}” at ${clock(next.start)}${later.length ? ` · ${later.length} more` : ""}`);
  byId("name-text").replaceChildren(`${next.label} is `, element("b", next.name), "? ", evidence);
}

draft.on("open", () => ([found, asked] = [[], ""]));
draft.on("words", () => {
  clearTimeout(timer);
  timer = setTimeout(look, draft.transcript?.done.length ? QUIET_MILLISECONDS : 0);
  show();
});
