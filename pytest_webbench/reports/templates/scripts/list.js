// The list of cases, and its filters.

const PAGE_SIZE = 100; // cases that are in the page at once
const FACETS = {
  verdict: { all: "All verdicts", valuesOf: verdictsOf },
  kind: { all: "All kinds", valuesOf: (item) => item.kinds },
  tag: { all: "All tags", valuesOf: (item) => item.tags },
  only: { all: "All extractors", valuesOf: (item) => [item.extractor] },
};

let listStart = 0; // the position of the first case that is in the page
let searchedLines = null; // for each case, what `_searched_lines` in reports/html/cases.py gives

const hasNetGains = cases.some((item) => item.hasNetGain);

// Returns the values of the verdict filter that list a case.
function verdictsOf(item) {
  if (item.verdict !== "worse" || !hasNetGains) return [item.verdict];
  return ["worse", item.hasNetGain ? "worse, net gain" : "worse, no net gain"];
}

const searchedText = (fields) => fields.text?.trim().toLowerCase();
const searchable = (note) => `${note.message}\n${note.label || note.cause}`.toLowerCase();

// Unpacks what the search looks in, which waits for the first search so that the page opens quickly.
async function loadSearchedLines() {
  searchedLines = await unpack(run.searched);
}

function lineWith(item, text) {
  return searchedLines[item.index].find((line) => line.toLowerCase().includes(text));
}

function hasText(item, text) {
  return item.name.toLowerCase().includes(text) || Boolean(lineWith(item, text));
}

// Returns the cases that pass the filters. Those of a cause come in its order, the page with the most of it first.
function filteredCases(fields) {
  let matching = cases;
  for (const [facet, { valuesOf }] of Object.entries(FACETS)) {
    if (fields[facet]) matching = matching.filter((item) => valuesOf(item).includes(fields[facet]));
  }
  const text = searchedText(fields);
  if (text) matching = matching.filter((item) => hasText(item, text));
  if (!fields.cause) return matching;
  const topic = topics.get(fields.cause);
  const ranks = new Map(topic?.nodeids.map((nodeid, rank) => [nodeid, rank]));
  matching = matching.filter((item) => topic?.has(item));
  return matching.sort((first, second) => ranks.get(first.nodeid) - ranks.get(second.nodeid));
}

function listEntry(item, { current, lost }) {
  const figure = lost ? `−${lost.get(item).lead.toFixed(3)}` : scoreText(item);
  const title = element("span.title", !lost && badge(item.verdict), element("b", item.name), element("span.figure", figure));
  const extractor = hasSeveralExtractors && !lost && element("b", `${item.extractor} `);
  const text = searchedText(address());
  const message = lost ? lossLeadNode(item, lost.get(item)) : (text && lineWith(item, text)) || item.lead;
  const anchor = link("a", hashOfCase(item), title, element("span.lead", !lost && netGainBadge(item), extractor, message));
  anchor.tabIndex = !current || item === current ? 0 : -1; // beside an open case, j and k go through the others
  if (item === current) anchor.ariaCurrent = "page";
  const box = lost ? null : caseBox(item);
  if (box) box.tabIndex = anchor.tabIndex;
  return element("li.entry", box ?? element("span"), anchor);
}

function drawPage(state, start) {
  const { listed } = state;
  listStart = start;
  const stop = Math.min(start + PAGE_SIZE, listed.length);
  const turn = (to, text) => {
    const turnPage = () => {
      drawPage(state, to);
      byId("list").querySelector("a").focus();
    };
    return element("li.turn", button("button", turnPage, text));
  };
  const entries = listed.slice(start, stop).map((item) => listEntry(item, state));
  if (start) entries.unshift(turn(start - PAGE_SIZE, `${start.toLocaleString("en")} earlier`));
  if (stop < listed.length) entries.push(turn(stop, `${(listed.length - stop).toLocaleString("en")} more`));
  byId("list").replaceChildren(...entries);
}

function listCaptionNodes({ listed, lost, topic }) {
  if (lost) return [`${count(listed.length, "page")} of ${run.comparedScores.length.toLocaleString("en")}, the largest loss first`];
  if (listed.length === cases.length && !topic) return [`${count(cases.length, "case")}, worst first`];
  return [`${listed.length.toLocaleString("en")} of ${count(cases.length, "case")} `, link("a", "#", "Show all")];
}

function drawList(state, fields) {
  byId("filters").hidden = Boolean(state.lost);
  byId("rivals").hidden = !state.lost;
  for (const id of [...Object.keys(FACETS), "text"]) {
    if (byId(id).value !== (fields[id] ?? "")) byId(id).value = fields[id] ?? "";
  }
  for (const [id, name] of Object.entries(chosenExtractors())) byId(id).value = name;
  byId("shown").replaceChildren(...listCaptionNodes(state));
  const position = Math.max(0, state.listed.indexOf(state.current));
  drawPage(state, position - (position % PAGE_SIZE));
  const current = byId("list").querySelector("[aria-current]");
  if (current) reveal(current.parentElement, byId("list"));
  else byId("list").scrollTop = 0;
}

// On a phone the list is below the first page, so an address that asks for the list scrolls to it.
function revealList(fields) {
  if (fields.list && !state.current && isNarrow()) byId("side").scrollIntoView();
}

function setUpFilters() {
  const choose = (fields, options) => navigate(hashOf({ ...address(), case: "", extractor: "", list: "1", ...fields }), options);
  for (const [id, { all, valuesOf }] of Object.entries(FACETS)) {
    const values = [...new Set(cases.flatMap(valuesOf))];
    if (id !== "verdict") values.sort();
    byId(id).add(new Option(all, ""));
    for (const value of values) byId(id).add(new Option(value, value));
    byId(id).hidden = values.length < (id === "only" ? 2 : 1);
    byId(id).onchange = () => choose({ [id]: byId(id).value });
  }
  // One search is one step back, and not one for each letter.
  byId("text").oninput = () => choose({ text: byId("text").value }, { replace: Boolean(address().text) });
  for (const id of ["loser", "winner"]) {
    byId(id).append(...run.ranked.map((name) => new Option(name, name)));
    byId(id).onchange = () => choose(extractorsWith(id, byId(id).value));
  }
}
