// Where one extractor loses to another, with both outputs side by side.

const TIE = 1e-9; // as in reports/ranking.py

// Returns the two extractors to compare: by default, the runner-up and the leader.
function chosenExtractors() {
  const { loser, winner } = address();
  const known = (name) => (run.ranked.includes(name) ? name : undefined);
  return { loser: known(loser) ?? run.ranked[1], winner: known(winner) ?? run.ranked[0] };
}

// Returns the loser's cases, each with the winner's case and its lead, the largest lead first.
function losses() {
  const { loser, winner } = chosenExtractors();
  const [behind, ahead] = [run.ranked.indexOf(loser), run.ranked.indexOf(winner)];
  const entries = [];
  for (const [indexes, scores] of run.comparedScores) {
    const lead = scores[ahead] - scores[behind];
    if (lead > TIE) entries.push([cases[indexes[behind]], { winnerCase: cases[indexes[ahead]], lead }]);
  }
  return new Map(entries.sort(([, first], [, second]) => second.lead - first.lead));
}

async function extractorPanel(item) {
  const details = await detailsOf(item);
  const diff = details.excerpts.from_reference ?? details.excerpts.from_snapshot;
  const against = details.excerpts.from_reference ? "reference" : "snapshot";
  const heading = element(
    "header",
    element("h3", item.extractor),
    element("span.quiet", `${run.metric} ${scoreText(item) || "0"} · ${titleOfDiff(details, against)}`),
    link("a", hashOf({ case: item.nodeid, extractor: item.extractor }), "Findings"),
  );
  const error = details.error && element("p.remark", badge("error"), " ", details.error);
  return element("section.panel", heading, scroller("div.pane", item.extractor, error, ...diffNodes(details, diff, { foldsLost: true })));
}

async function comparisonNodes(item, lost) {
  const { winnerCase, lead } = lost.get(item);
  const heading = element(
    "header.heading",
    Object.assign(element("h2", item.name), { title: item.nodeid }),
    element("span.quiet", `${item.extractor} is ${lead.toFixed(3)} behind ${winnerCase.extractor}`),
    pager(item, [...lost.keys()]),
  );
  const panels = await Promise.all([item, winnerCase].map(extractorPanel));
  return { view: null, nodes: [heading, element("div.rivals", ...panels)] };
}
