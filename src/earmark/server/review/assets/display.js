// Drawing the queue and a clip, apart from the two fields that are typed in.

import { byId, element } from "./elements.js";

const rows = new Map();

export function drawQueue({ name, clips }, choose) {
  byId("set").textContent = name;
  rows.clear();
  for (const clip of clips) {
    rows.set(clip.key, element("li", [], { onclick: () => choose(clip.key) }));
    drawRow(clip);
  }
  byId("queue").replaceChildren(...rows.values());
}

export function drawClip(clip, playFrom) {
  drawRow(clip);
  for (const [key, row] of rows) row.ariaCurrent = String(key === clip.key);
  keepInView(rows.get(clip.key), byId("queue"));
  const open = byId("queue").querySelectorAll(".open").length;
  Object.assign(byId("reviewed"), { max: rows.size, value: rows.size - open });

  const time = new Date(clip.start * 1000).toISOString().slice(11, 19);
  const verdict = clip.verdict === "open" ? "not reviewed" : clip.verdict;
  byId("name").replaceChildren(`${clip.id} `, element("small", `at ${time}, ${verdict}`));
  byId("statistics").textContent = clip.statistics;
  byId("doubts").replaceChildren(...clip.doubts.map((doubt) => element("li", doubt)));
  byId("built").textContent = `As built: ${clip.built_text}`;
  byId("built").hidden = clip.text === clip.built_text;
  byId("keywords").textContent = clip.keywords.join(" · ");
  byId("heard").replaceChildren(
    ...clip.heard.flatMap(({ text, start, differs }) => [
      element(differs ? "mark" : "span", text, { className: "word", onclick: () => playFrom(start) }),
      " ",
    ]),
  );
}

// Offers the choice between what is typed and `theirs`, which is null if a new build lacks the clip.
export function drawConflict(theirs) {
  byId("conflict").hidden = false;
  byId("theirs").hidden = byId("keep-mine").hidden = !theirs;
  byId("drop-mine").textContent = theirs ? "Use the saved version" : "Discard my typing and go on";
  if (!theirs) return;
  const verdict = theirs.verdict === "open" ? "not reviewed" : theirs.verdict;
  const terms = [...theirs.terms, ...theirs.unsaid_terms].join(", ") || "none";
  byId("theirs").replaceChildren(element("b", `Saved, ${verdict}: `), theirs.text, element("small", `Terms: ${terms}`));
}

export function markPlaying(clip, seconds) {
  const now = clip.heard.findLastIndex((word) => word.start <= seconds);
  for (const [index, word] of [...byId("heard").children].entries()) word.classList.toggle("playing", index === now);
}

function drawRow({ key, id, terms, verdict, flagged }) {
  const row = rows.get(key);
  row.className = flagged ? `${verdict} flagged` : verdict;
  row.replaceChildren(id, element("small", terms.join(", ") || "no terms"));
}

// scrollIntoView would also move the page, which on a narrow screen hides the clip.
function keepInView(row, list) {
  const [inner, outer] = [row, list].map((each) => each.getBoundingClientRect());
  list.scrollTop += Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0);
}
