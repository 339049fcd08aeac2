// From the address to what is shown.

let state = null; // the listed cases, the open one, and the cause or the losses that they are listed for

function stateAt(fields) {
  if (fields.view === "compare") {
    const lost = losses();
    const listed = [...lost.keys()];
    if (unknownExtractor(fields)) return { listed, lost };
    if (fields.case) return { listed, lost, current: listed.find((item) => item.nodeid === fields.case) };
    return { listed, lost, current: fields.list && isNarrow() ? undefined : listed[0] };
  }
  const listed = filteredCases(fields);
  const topic = topics.get(fields.cause);
  if (fields.case) return { listed, topic, current: findCase(fields.case, fields.extractor) };
  // A cause or a verdict that was clicked opens its worst case. A filter that is being set does not.
  const opensFirst = (topic || fields.verdict) && !fields.list;
  return { listed, topic, current: opensFirst ? listed[0] : undefined };
}

function sectionOf(fields) {
  if (fields.view === "scores") return "scores";
  if (state.current || state.lost || fields.case || (fields.cause && !state.topic)) return "case";
  return "overview";
}

async function contentOf({ current, listed, topic, lost }) {
  if (current) return lost ? comparisonNodes(current, lost) : caseNodes(current, listed, topic);
  const text = lost ? whyNoLoss(lost, address()) : "This report has nothing at that address.";
  return { view: null, nodes: [element("p.card.nothing", text)] };
}

async function draw() {
  leaveVisit();
  byId("case").ariaBusy = "true";
  if (address().text && !searchedLines) await loadSearchedLines();
  const fields = address();
  const drawn = (state = stateAt(fields));
  const section = sectionOf(fields);
  const hadFocus = document.activeElement;
  opened = null;
  const content = section === "case" ? await contentOf(drawn) : { view: null, nodes: [] };
  if (drawn !== state) return; // a later key has overtaken this one
  for (const id of ["overview", "case", "scores"]) byId(id).hidden = id !== section;
  for (const tab of document.querySelectorAll("[data-view]")) {
    tab.ariaCurrent = tab.dataset.view === (fields.view ?? "") ? "page" : null;
  }
  document.body.className = section === "case" && !state.current ? "overview" : section;
  drawList(state, fields);
  if (section === "overview") drawCauses(fields);
  byId("case").replaceChildren(...content.nodes.filter(Boolean));
  opened = content.view;
  opened?.show();
  byId("case").ariaBusy = "false";
  if (state.current) scrollTo(0, 0);
  revealList(fields);
  resumeVisit();
  if (!hadFocus.isConnected || !hadFocus.checkVisibility()) byId("main").focus({ preventScroll: true });
}

restoreTicks();
setUpFilters();
setUpKeys();
drawCommand();
byId("copy").onclick = copyCommand;
byId("clear").onclick = clearTicks;
addEventListener("popstate", draw);
draw();
