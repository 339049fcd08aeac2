// A page where one extractor loses to another: the faults that only it has, in both outputs and in the source.

function placeText({ page, element: name, line } = {}) {
  return [page && `page ${page}`, name, line && `line ${line}`].filter(Boolean).join(", ");
}

// The panels of one such page, and which of its faults is chosen.
class LossView {
  constructor({ loser, winner, faults }) {
    Object.assign(this, { loser, winner, faults, current: 0 });
    this.details = { findings: [] }; // nothing here can be ticked
    this.own = faults?.own ?? [];
    this.entries = this.own.map((fault, index) => this.entry(fault, index));
    this.list = scroller("div.pane", "Faults", ...this.listNodes());
    const title = element("h3", `Only ${loser.item.extractor} has`);
    const shared = faults?.shared && element("span.quiet", `and ${count(faults.shared, "fault")} that both have`);
    const places = this.own.map((fault) => placesOfFault(fault, loser.output, winner.output));
    const marksOn = (side) => places.flatMap((both, index) => both[side].map((stretch) => ({ stretch, index })));
    this.outputs = [this.outputPanel(loser, marksOn(0), "wrong"), this.outputPanel(winner, marksOn(1), "right")];
    this.source = element("section.panel.beside", element("header", element("h3", "Source"), element("span.place.quiet")), scroller("div.pane", "Source"));
    const list = element("section.panel.faults", element("header", title, shared), this.list);
    this.node = element("div.loss", list, ...this.outputs, this.own.length && this.source);
  }

  entry(fault, index) {
    const message = element("span.message", fault.message.replace(/ \[source: [^\]\n]*\]/, ""));
    const label = element("span.badge.damage", fault.rule ? `${fault.cause} rule` : "fault");
    return element("li.finding", button("button.choose", () => this.choose(index), label, " ", message));
  }

  listNodes() {
    const { error } = this.loser.details;
    if (error) return [element("p.remark", badge("error"), " ", error)];
    if (!this.faults) return [element("p.nothing", "The summary does not have both whole outputs, so their faults are not compared.")];
    const leftOut = this.loser.output.spotsLeftOut + this.winner.output.spotsLeftOut;
    return [
      element("ol.plain", ...this.entries),
      !this.own.length && element("p.nothing", "No fault that the other lacks. The scores differ by something that is not listed as one."),
      leftOut && element("p.remark", `Left out of this report, and not compared: ${leftOut.toLocaleString("en")} of the lesser faults and rules.`),
    ];
  }

  outputPanel({ item, details, output }, marks, tone) {
    const heading = element(
      "header",
      element("h3", item.extractor),
      element("span.unmarked.quiet"),
      element("span.quiet", `${run.metric} ${scoreText(item) || "0"}`),
      link("a", hashOf({ case: item.nodeid, extractor: item.extractor }), "All findings"),
    );
    const diff = details.excerpts.from_reference ?? details.excerpts.from_snapshot;
    const nodes = output ? [element("div.placed", ...output.nodes(marks, tone))] : diffNodes(details, diff, {});
    const pane = scroller("div.pane", item.extractor, ...nodes);
    pane.onclick = (event) => {
      const mark = event.target.closest("[data-faults]");
      if (mark && getSelection().isCollapsed) this.choose(Math.min(...mark.dataset.faults.split(" ")), { from: pane });
    };
    return element(`section.panel.output.${tone}`, heading, pane);
  }

  // Call it once the node is in the page, since it scrolls.
  show() {
    this.choose(0);
  }

  // Shows a fault in both outputs and in the source. The pane that it was chosen `from` stays where it is.
  choose(index, { from = null } = {}) {
    if (!this.entries[index]) return;
    this.entries[this.current].ariaCurrent = null;
    this.current = index;
    this.entries[index].ariaCurrent = "true";
    reveal(this.entries[index], this.list);
    for (const panel of this.outputs) {
      const pane = panel.querySelector(".pane");
      for (const mark of pane.querySelectorAll(".current")) mark.classList.remove("current");
      const marks = pane.querySelectorAll(`[data-faults~="${index}"]`);
      for (const mark of marks) mark.classList.add("current");
      panel.querySelector(".unmarked").textContent = marks.length ? "" : "This has no place here";
      if (marks.length && pane !== from) reveal(marks[0], pane, { centre: true });
    }
    this.drawSource(this.own[index]);
  }

  drawSource(fault) {
    const pane = this.source.querySelector(".pane");
    this.source.querySelector(".place").textContent = placeText(fault.place);
    pane.replaceChildren(...this.sourceNodes(fault).filter(Boolean));
    pane.scrollTo(0, 0);
    const focus = pane.querySelector(".focus");
    if (focus) reveal(focus, pane);
  }

  sourceNodes(fault) {
    const pictures = [this.loser, this.winner].flatMap(({ details }) => details.excerpts.pictures ?? []);
    const picture = pictures.find(({ page, png }) => png && (!fault.place || page === fault.place.page));
    const nodes = [];
    if (fault.reference) nodes.push(element("h4", "In the reference"), ...quotationNodes({ runs: fault.reference }), element("h4", "In the source"));
    if (picture) nodes.push(pictureNode(picture, { status: "new", source: fault.place }));
    else if (fault.source) nodes.push(...quotationNodes(fault.source));
    else nodes.push(element("p.nothing", fault.place ? "Its text is left out of this report." : "No place in the source was found."));
    return nodes;
  }

  step(by) {
    this.choose(this.current + by);
  }

  // Goes to the next fault, and returns whether there was one.
  stepToDamage() {
    const before = this.current;
    this.step(1);
    return this.current !== before;
  }

  // Returns what `resume` needs to show the same again.
  place() {
    return { current: this.current };
  }

  resume({ current }) {
    this.choose(current);
  }

  // The outputs are only shown rendered, and side by side.
  setRaw() {}
  nextLayout() {}
}

async function comparisonNodes(item, lost) {
  const { winnerCase, lead } = lost.get(item);
  const heading = element(
    "header.heading",
    Object.assign(element("h2", item.name), { title: item.nodeid }),
    element("span.quiet", `${item.extractor} is ${lead.toFixed(3)} behind ${winnerCase.extractor}`),
    pager(item, [...lost.keys()]),
  );
  const view = new LossView(await lossOf(item, winnerCase));
  return { view, nodes: [heading, view.node] };
}

// Returns why the comparison has no page open.
function whyNoLoss(lost, fields) {
  const { loser, winner } = chosenExtractors();
  if (!loser) return "This run has one extractor, so there is nothing to compare.";
  if (unknownExtractor(fields)) return `This report compares no extractor named ${unknownExtractor(fields)}.`;
  if (loser === winner) return `Both choices are ${loser}. Choose two different extractors.`;
  if (fields.case) {
    const item = findCase(fields.case, loser);
    if (!item) return "This report has no page at that address.";
    const findings = link("a", hashOf({ case: item.nodeid, extractor: loser }), "See its findings");
    return element("span", `${item.name} is not among the pages where ${loser} loses to ${winner}. `, findings);
  }
  if (lost.size) return "Choose a page.";
  return `${loser} scores below ${winner} on none of the ${count(run.comparedScores.length, "page")}, by ${run.metric}.`;
}

// Returns the two extractors after one was chosen as the "loser" or the "winner". Choosing the other one swaps them.
function extractorsWith(role, name) {
  const { loser, winner } = chosenExtractors();
  const chosen = { loser, winner, [role]: name };
  return chosen.loser === chosen.winner && loser !== winner ? { loser: winner, winner: loser } : chosen;
}
