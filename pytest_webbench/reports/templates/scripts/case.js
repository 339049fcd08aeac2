// One opened case: its diff, its findings and its source. reports/html/cases.py gives the data.

const preferences = { isRaw: false, layout: null }; // last from case to case
let opened = null; // the CaseView on show

const SOURCE_SUFFIX = / \[source: [^\n]*\]$/;
const LAYOUTS = { diff: "Diff", old: "Old", new: "New", split: "Side by side" };

function toggleGroup(label, choices) {
  const group = Object.assign(element("div.toggles"), { role: "group", ariaLabel: label });
  for (const [name, isOn, choose] of choices) {
    group.append(Object.assign(button("button", choose, name), { ariaPressed: String(isOn) }));
  }
  return group;
}

// The panels of one case, and which of its findings is chosen.
class CaseView {
  constructor(item, details, topic) {
    this.details = details;
    this.diffs = { snapshot: details.excerpts.from_snapshot, reference: details.excerpts.from_reference };
    this.against = this.diffs.snapshot ? "snapshot" : "reference";
    this.isRaw = preferences.isRaw || item.verdict === "equivalent"; // which differs only in spelling
    const isMesh = !isNarrow() && isHeavilyChanged(this.diffs.snapshot?.rendered ?? []);
    this.layout = preferences.layout ?? (isMesh ? "split" : "diff");
    this.order = damageFirst([...details.findings.keys()], details.findings);
    this.current = this.firstFinding(topic);
    this.diffPanel = element("section.panel.changes");
    this.source = sourcePanel(details);
    this.entries = details.findings.map((note, index) => this.entry(note, index));
    this.list = scroller("div.pane", "Findings", ...this.listNodes());
    const heading = element("header", element("h3", "Findings"), element("span.quiet", details.words && `Words: ${details.words}`));
    const findings = element("section.panel.findings", heading, this.list);
    this.node = element("div.panels", findings, this.diffPanel, this.source);
    this.node.classList.toggle("with-source", Boolean(this.source));
  }

  // Returns the finding to open on: the first, among those of the open cause and with the searched text if there are any.
  firstFinding(topic) {
    const text = searchedText(address());
    const notes = this.details.findings;
    const ofTopic = this.order.filter((index) => topic?.hasFinding(notes[index]));
    const candidates = ofTopic.length ? ofTopic : this.order;
    return candidates.find((index) => text && searchable(notes[index]).includes(text)) ?? candidates[0] ?? 0;
  }

  entry(note, index) {
    const message = element("span.message", note.message.replace(SOURCE_SUFFIX, ""));
    const choose = button("button.choose", () => this.choose(index, { scrollsPage: true }), findingBadge(note), " ", message);
    const topic = topics.get(note.group);
    const cause = topic && element("div.cause", causeBox(topic), link("a", hashOfTopic(topic), `${topic.label} · ${pageCount(topic)}`));
    return element("li.finding", choose, cause);
  }

  listNodes() {
    const { error, noWitness, stored, findingsLeftOut, checks, checksLeftOut, healed, hits, scores, excerpts } = this.details;
    const remark = (...children) => element("p.remark", ...children);
    const checkNode = (check) => remark(checkBadge(check), " ", element("b", check.name), " ", check.message);
    return [
      error && remark(badge("error"), " ", error),
      stored && remark(`The snapshot was ${stored} in this run.`),
      noWitness && remark(`The source is no witness: ${noWitness}.`),
      element("ol.plain", ...this.order.map((index) => this.entries[index])),
      findingsLeftOut && remark(`${count(findingsLeftOut, "lesser finding")} left out of this report.`),
      !error && !this.entries.length && !checks.length && element("p.nothing", "Nothing was found."),
      ...checks.map(checkNode),
      checksLeftOut && remark(`${count(checksLeftOut, "more check")} left out of this report.`),
      ...healed.map((field) => remark(badge("healed"), " ", element("b", field.name), ` ${field.original} became ${field.healed}`)),
      hits.length && element("ol.hits", ...hits.map((hit) => element("li", hit))),
      ...layoutFigures(excerpts.boxes ?? []),
      excerpts.boxes_left_out && remark(`${count(excerpts.boxes_left_out, "more element")} left out of this report.`),
      scores.length && scoresNode(scores),
    ];
  }

  // Draws the diff panel. Call it once the node is in the page, since it scrolls.
  show() {
    const diff = this.diffs[this.against];
    const showsRaw = Boolean(this.isRaw && diff?.raw);
    const heading = element("header", element("h3", titleOfDiff(this.details, this.against)));
    this.unmarked = element("span.quiet");
    heading.append(this.unmarked);
    if (this.diffs.snapshot && this.diffs.reference) {
      const choice = (name, against) => [name, this.against === against, () => this.change({ against })];
      heading.append(toggleGroup("Against", [choice("Snapshot", "snapshot"), choice("Reference", "reference")]));
    }
    if (this.against === "snapshot") {
      const choice = ([layout, name]) => [name, this.layout === layout, () => this.setLayout(layout)];
      heading.append(toggleGroup("Layout", Object.entries(LAYOUTS).map(choice)));
    }
    if (diff?.raw) {
      const choice = (name, isRaw) => [name, showsRaw === isRaw, () => this.setRaw(isRaw)];
      heading.append(toggleGroup("View", [choice("Rendered", false), choice("Raw", true)]));
    }
    const layout = this.against === "snapshot" ? this.layout : "diff";
    this.shown = this.viewOf(diff, layout, showsRaw);
    this.node.classList.toggle("is-split", layout === "split");
    const pressed = this.diffPanel.contains(document.activeElement) && document.activeElement.textContent;
    this.diffPanel.replaceChildren(heading, this.shown.node);
    [...heading.querySelectorAll("button")].find((toggle) => toggle.textContent === pressed)?.focus();
    this.shown.node.onclick = (event) => this.chooseMark(event.target.closest("[data-findings]"));
    this.choose(this.current);
  }

  // Returns what the diff panel shows: a `node`, and a `jumpTo` that brings a finding into sight.
  viewOf(diff, layout, showsRaw) {
    if (layout === "diff") {
      const node = scroller("div.pane", "Diff", ...diffNodes(this.details, diff, { showsRaw }));
      return { node, jumpTo: (finding) => jumpTo(finding, node) };
    }
    const rows = showsRaw ? diff.raw : (diff.rendered ?? []);
    const titles = [run.against ?? "Snapshot", "Output"];
    if (layout === "split") return new SplitView(rows, this.details.findings, titles);
    const isOld = layout === "old";
    return new SideView(rows, isOld ? "-" : "+", this.details.findings, titles[isOld ? 0 : 1]);
  }

  // Returns what `resume` needs to show the same again.
  place() {
    const { current, against, isRaw, layout } = this;
    const unfolded = [...this.shown.node.querySelectorAll(".unfolded")].map((node) => node.dataset.fold);
    return { fields: { current, against, isRaw, layout }, unfolded };
  }

  resume({ fields, unfolded }) {
    this.change(fields);
    for (const fold of unfolded) this.shown.node.querySelector(`[data-fold="${fold}"]`).unfold();
  }

  setLayout(layout) {
    preferences.layout = layout;
    this.change({ layout });
  }

  nextLayout() {
    const layouts = Object.keys(LAYOUTS);
    if (this.against === "snapshot") this.setLayout(layouts[(layouts.indexOf(this.layout) + 1) % layouts.length]);
  }

  change(fields) {
    Object.assign(this, fields).show();
  }

  setRaw(isRaw) {
    preferences.isRaw = isRaw;
    this.change({ isRaw });
  }

  chooseMark(mark) {
    if (!mark || !getSelection().isCollapsed) return;
    const pane = mark.closest(".pane");
    const top = pane.scrollTop;
    this.choose(damageFirst(mark.dataset.findings.split(" ").map(Number), this.details.findings)[0]);
    placeAt(pane, top);
  }

  choose(index, { scrollsPage = false } = {}) {
    if (!this.entries[index]) return;
    this.current = index;
    this.entries.forEach((entry, other) => (entry.ariaCurrent = other === index ? "true" : null));
    reveal(this.entries[index], this.list);
    this.unmarked.textContent = this.shown.jumpTo(index) ? "" : "This finding has no mark here";
    if (this.source) drawSource(this.source, this.details, index);
    if (scrollsPage && isNarrow()) this.shown.node.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  step(by) {
    this.choose(this.order[this.order.indexOf(this.current) + by]);
  }

  // Chooses the next damage, or from any other finding the first. Returns whether there was one.
  stepToDamage() {
    const damage = this.order.filter((index) => isDamage(this.details.findings[index]));
    const next = damage[damage.indexOf(this.current) + 1];
    this.choose(next);
    return next !== undefined;
  }
}

// Returns the badge of a finding. A value that the source lacks may be computed, so it is no known fault.
function findingBadge(note) {
  return note.cause === "value not in the source" ? element("span.badge.known", "listed") : statusBadge(note.status);
}

function checkBadge(check) {
  if (check.outcome === "xfailed") return badge("known");
  if (check.outcome === "passed") return badge("met");
  return badge(check.outcome);
}

function titleOfDiff(details, against) {
  if (!details.excerpts[`from_${against}`]) return "Output";
  return against === "snapshot" ? `${run.against ?? "Snapshot"} → output` : "Reference → output";
}

function diffNodes(details, diff, { showsRaw = false }) {
  let rows = details.excerpts.opening;
  if (diff) rows = showsRaw ? diff.raw : (diff.rendered ?? []);
  if (rows) return [new DiffView(rows, details.findings, { isDiff: Boolean(diff) }).node];
  const sides = Object.entries(details.sides);
  if (!sides.length) return [element("p.nothing", "There is no output to show.")];
  return sides.flatMap(([title, lines]) => [element("h4", title), new DiffView(lines, []).node]);
}

function scoresNode(scores) {
  const hasBefore = scores.some(([, before]) => before !== "-");
  const row = (tag, [name, before, after]) => element("tr", element("th", name), hasBefore && element(tag, before), element(tag, after));
  const head = hasBefore && element("thead", row("th", ["", "before", "after"]));
  const table = element("table.figures", head, element("tbody", ...scores.map((score) => row("td", score))));
  return element("details.remark", element("summary", "Scores"), table);
}

function stepLink(item, text, label) {
  if (!item) return element("span.step", text);
  return Object.assign(link("a.step", hashOfCase(item), text), { ariaLabel: label, title: label });
}

// Returns the links to the previous and the next of the `listed` cases.
function pager(item, listed) {
  const position = listed.indexOf(item);
  const all = link("a.to-list", hashOf({ ...address(), case: "", extractor: "", list: "1" }), "All");
  if (position < 0) return element("div.pager", all);
  return element(
    "div.pager",
    all,
    element("span.quiet", `${position + 1} of ${listed.length.toLocaleString("en")}`),
    stepLink(listed[position - 1], "‹", "Previous case"),
    stepLink(listed[position + 1], "›", "Next case"),
  );
}

// Returns a badge for a worse case whose fidelity rose all the same.
function netGainBadge(item) {
  return item.hasNetGain && Object.assign(element("span.badge.gain", "net gain"), { title: "It has damage, but its fidelity rose" });
}

// Returns how a case's fidelity has moved, unless that is the score which is shown anyway.
function fidelityText(scores) {
  const [, before, after] = scores.find(([metric]) => metric === "fidelity") ?? [];
  return run.metric !== "fidelity" && before && before !== "-" && `fidelity ${before} → ${after}`;
}

function caseHeading(item, listed, details) {
  const box = caseBox(item);
  const score = scoreText(item);
  const fidelity = fidelityText(details.scores);
  return element(
    "header.heading",
    badge(item.verdict),
    netGainBadge(item),
    Object.assign(element("h2", item.name), { title: item.nodeid }),
    hasSeveralExtractors && element("span.quiet", item.extractor),
    score && element("span.quiet.score", `${run.metric} ${score}`),
    fidelity && element("span.quiet.fidelity", fidelity),
    box && element("label.accept", box, "Accept case"),
    pager(item, listed),
  );
}

async function caseNodes(item, listed, topic) {
  const view = new CaseView(item, await detailsOf(item), topic);
  return { view, nodes: [topic && topicBanner(topic), caseHeading(item, listed, view.details), view.node] };
}
