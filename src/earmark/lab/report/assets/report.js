const $ = (selector) => document.querySelector(selector);
const data = JSON.parse($("#data").textContent);
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// Children that are strings become text nodes, so nothing in a transcript is read as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter((child) => child));
  return made;
}

// Keeps a section's list in step with its filters, a page at a time.
function list(section, noun, pageSize, select, render) {
  const [box, more, count] = [".list", ".more", "output"].map((part) => $(`${section} ${part}`));
  let items;
  function extend() {
    box.append(...items.slice(box.children.length, box.children.length + pageSize).map(render));
    more.hidden = box.children.length === items.length;
  }
  function refresh() {
    items = select();
    count.value = `${items.length.toLocaleString("en")} ${noun}${items.length === 1 ? "" : "s"}`;
    box.replaceChildren();
    extend();
  }
  more.addEventListener("click", extend);
  $(`${section} .filters`).addEventListener("input", refresh);
  refresh();
  return refresh;
}

// Errors

let chosenTerm = null;
let playing = null;
const FILTERS = ["system", "context", "kind", "search", "clip"];

function selectMistakes() {
  const [system, context, kind, search, clip] = FILTERS.map((name) => $(`#error-${name}`).value);
  const sought = plain(search.trim());
  const matches = ({ terms }) =>
    search === chosenTerm?.spellings[0]
      ? terms.some((term) => chosenTerm.spellings.includes(term))
      : terms.some((term) => plain(term).includes(sought));
  // A whole id means that clip alone, so that `a_chunk1` does not bring `a_chunk10`.
  const isWholeId = data.clips.some(({ id }) => id === clip.trim());
  const isClip = ({ id }) => (isWholeId ? id === clip.trim() : plain(id).includes(plain(clip.trim())));
  return data.mistakes.filter((mistake) => {
    const run = data.runs[mistake.run];
    return (
      (!system || run.system === system) &&
      (!context || run.context === context) &&
      (!kind || mistake.kind === kind) &&
      isClip(data.clips[mistake.clip]) &&
      (!sought || matches(mistake))
    );
  });
}

function renderAlignment({ columns, marked: [start, stop] }) {
  const pair = (className, words) =>
    element("span", className, ...words.map((word) => element("span", word ? "" : "gap", word ?? "·")));
  const pairs = columns.map((column, place) => {
    const term = start <= place && place < stop ? " term" : "";
    return Array.isArray(column) ? pair(`wrong${term}`, column) : pair(term, [column, column]);
  });
  return element("div", "alignment", pair("sides", ["said", "written"]), ...pairs);
}

function renderPlayer(source) {
  const audio = Object.assign(element("audio", ""), { controls: true, preload: "none", src: source });
  audio.addEventListener("play", () => {
    if (playing !== audio) playing?.pause();
    playing = audio;
  });
  return audio;
}

function renderFooter(clip, outputs) {
  const lines = [["Reference", clip.text], ...outputs].map(([name, text]) =>
    element("p", "", element("b", "", `${name}: `), text));
  const texts = element("details", "", element("summary", "", "Whole text, as written"), ...lines);
  return element("div", "footer", texts, clip.audio && renderPlayer(clip.audio));
}

function renderMistake(mistake) {
  const [run, clip] = [data.runs[mistake.run], data.clips[mistake.clip]];
  const heading = element(
    "div", "heading",
    element("span", `tag ${mistake.kind.split(" ")[0]}`, mistake.kind),
    mistake.terms.length && element("b", "", mistake.terms.join(", ")),
    element("span", "", mistake.summary),
    clip.gap && element("span", "tag", "reference has an inaudible stretch"),
    element("span", "aside spacer", `${run.system} · ${run.context} · clip ${clip.id}`),
  );
  const footer = renderFooter(clip, [["Output", data.hypotheses[mistake.hypothesis]]]);
  return element("article", "card", heading, mistake.columns.length && renderAlignment(mistake), footer);
}

const refreshMistakes = list("#errors", "error", 20, selectMistakes, renderMistake);

function showMistakes(filters) {
  for (const name of FILTERS) {
    $(`#error-${name}`).value = filters[name] ?? "";
  }
  refreshMistakes();
  $("#errors .filters").scrollIntoView();
}

for (const button of document.querySelectorAll("#kinds button")) {
  const run = data.runs[button.closest("tr").dataset.run];
  button.addEventListener("click", () => showMistakes({ ...run, kind: button.getAttribute("value") }));
}

// Damage

const WORDS_AROUND = 25;
const countIn = (output) => output.damage?.[$("#change-count").value] ?? 0;

function selectChanges() {
  const [system, context] = [$("#change-system").value, $("#change-context").value];
  const most = ({ outputs }) =>
    Math.max(0, ...outputs.filter((output) => !context || output.context === context).map(countIn));
  return data.changes
    .filter((change) => (!system || change.system === system) && most(change))
    .sort((a, b) => most(b) - most(a));
}

// A word that is right both with and without the list is a string. Long runs of them are cut.
function renderWords(words) {
  const [nodes, unmarked] = [[], []];
  function flush() {
    if (unmarked.length > 3 * WORDS_AROUND) unmarked.splice(WORDS_AROUND, unmarked.length - 2 * WORDS_AROUND, "…");
    nodes.push(unmarked.splice(0).map((word) => `${word} `).join(""));
  }
  for (const word of words) {
    if (Array.isArray(word)) {
      const [text, state, isDropped] = word;
      flush();
      nodes.push(element("mark", `${state}${isDropped ? " dropped" : ""}`, text), " ");
    } else unmarked.push(word);
  }
  flush();
  return nodes;
}

function renderChange({ system, clip: number, reference, outputs }) {
  const clip = data.clips[number];
  const column = (name, words) => element("div", "", element("b", "", name), ...renderWords(words));
  const heading = element(
    "div", "heading",
    element("b", "", system),
    clip.gap && element("span", "tag", "reference has an inaudible stretch"),
    element("span", "aside spacer", `clip ${clip.id}`),
  );
  // Contexts with the same output share a column.
  const distinct = [...new Set(outputs.map(({ hypothesis }) => hypothesis))].map((hypothesis) => {
    const same = outputs.filter((output) => output.hypothesis === hypothesis);
    return { ...same[0], name: same.map(({ context }) => context).join(", ") };
  });
  const columns = [column("Reference", reference), ...distinct.map(({ name, words }) => column(name, words))];
  const texts = distinct.map(({ name, hypothesis }) => [name, data.hypotheses[hypothesis]]);
  return element("article", "card", heading, element("div", "outputs", ...columns), renderFooter(clip, texts));
}

if ($("#changes")) list("#changes", "clip", 5, selectChanges, renderChange);

// Terms

const shownRuns = () =>
  [...data.runs.keys()].filter((run) => data.runs[run].context === $("#term-context").value);
const outcomes = (term, run) => ({ tp: 0, fp: 0, fn: 0, ...term.counts[run] });

function selectTerms() {
  const [runs, sought] = [shownRuns(), plain($("#term-search").value.trim())];
  const systems = runs.map((run) => element("th", "", data.runs[run].system));
  $("#terms thead").replaceChildren(element("tr", "", element("th", "text", "Term"), ...systems));
  const errors = (term) =>
    runs.map((run) => outcomes(term, run)).reduce((sum, { fp, fn }) => sum + fp + fn, 0);
  return data.terms
    .filter((term) => runs.some((run) => run in term.counts))
    .filter((term) => plain(term.spellings[0]).includes(sought))
    .map((term) => ({ ...term, errors: errors(term) }))
    .sort((a, b) => b.errors - a.errors || a.spellings[0].localeCompare(b.spellings[0]));
}

function renderTerm(term) {
  const name = element("button", "link", term.spellings[0]);
  name.addEventListener("click", () => {
    chosenTerm = term;
    showMistakes({ context: $("#term-context").value, search: term.spellings[0] });
  });
  const cells = shownRuns().map((run) => {
    const { tp, fp, fn } = outcomes(term, run);
    const alarms = fp && element("span", "tag distractor", `${fp} false`);
    const hits = element("span", "heat", tp + fn ? `${tp}/${tp + fn}` : "–");
    hits.style.setProperty("--missed", fn / (tp + fn || 1));
    const cell = element("td", "", alarms, hits);
    cell.dataset.label = data.runs[run].system;
    return cell;
  });
  return element("tr", "", element("td", "text wrap", name), ...cells);
}

list("#terms", "term", 12, selectTerms, renderTerm);

// Figures

function highlight(system) {
  for (const point of document.querySelectorAll(".point")) {
    point.classList.toggle("faded", system !== undefined && point.getAttribute("data-system") !== system);
  }
}

for (const type of ["pointerover", "focusin"]) {
  addEventListener(type, (/** @type {UIEvent} */ { target }) => highlight(target.closest?.("[data-system]")?.getAttribute("data-system")));
}
