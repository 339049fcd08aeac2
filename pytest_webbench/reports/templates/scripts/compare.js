// Where one extractor loses to another, with both outputs side by side.

const TIE = 1e-9; // as in reports/duels.py

// By default, the runner-up against the leader.
function chosenRivals() {
  const { loser, winner } = address();
  const known = (name) => (run.rivals.includes(name) ? name : undefined);
  return { loser: known(loser) ?? run.rivals[1], winner: known(winner) ?? run.rivals[0] };
}

// The loser's cases, each with the winner's case and its lead, the largest lead first.
function losses() {
  const { loser, winner } = chosenRivals();
  const [behind, ahead] = [run.rivals.indexOf(loser), run.rivals.indexOf(winner)];
  const found = [];
  for (const [indexes, scores] of run.contests) {
    const lead = scores[ahead] - scores[behind];
    if (lead > TIE) found.push([cases[indexes[behind]], { rival: cases[indexes[ahead]], lead }]);
  }
  return new Map(found.sort(([, first], [, second]) => second.lead - first.lead));
}

async function rivalPanel(item) {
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
  const { rival, lead } = lost.get(item);
  const heading = element(
    "header.heading",
    Object.assign(element("h2", item.name), { title: item.nodeid }),
    element("span.quiet", `${item.extractor} is ${lead.toFixed(3)} behind ${rival.extractor}`),
    pager(item, [...lost.keys()]),
  );
  const panels = await Promise.all([item, rival].map(rivalPanel));
  return { view: null, nodes: [heading, element("div.rivals", ...panels)] };
}
