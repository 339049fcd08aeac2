// Drawing the rows of a diff, as run/results.py has them.

const CONTEXT_LINES = 1; // stay open on each side of a change
const FEWEST_FOLDED = 2;
const SIDE_CLASSES = { "-": "lost", "+": "gained", "": "" };
const SIGNS = { "-": "−", "+": "+", "": "" };

// Returns the indexes of some findings in the order in which they are listed: damage first, then by harm.
// `notes` are the case's findings, which are in order of harm.
function damageFirst(findings, notes) {
  return findings.toSorted((first, second) => isDamage(notes[second]) - isDamage(notes[first]) || first - second);
}

// Returns the element for a run of text. The first of its findings gives its look.
function runNode([text, styles = "", side = "", findings = []], notes) {
  let tag = { "-": "del", "+": "ins" }[side] ?? "span";
  if (!side && findings.length) tag = "mark";
  const node = element(`${tag}.${styles.replaceAll(" ", ".")}`, styles === "cut" ? `${text} left out` : text);
  if (findings.length) {
    const worst = notes[damageFirst(findings, notes)[0]];
    node.classList.add("marked", STATUS_NAMES[worst.status]);
    node.classList.toggle("point", !text);
    node.dataset.findings = findings.join(" ");
    node.title = `${STATUS_NAMES[worst.status]}: ${worst.message}`;
  }
  return node;
}

// Drops the empty runs that only point at the place of a finding whose lost or gained text is shown anyway.
function withoutNeedlessPoints(runs, shown) {
  return runs.filter(([text, , , findings = []]) => text || !findings.every((finding) => shown.has(finding)));
}

function runsOf(row) {
  return Array.isArray(row) ? row[1].flatMap(([runs]) => runs) : [];
}

function findingsOf(runs) {
  return runs.flatMap(([, , , findings = []]) => findings);
}

// The rows of a diff as elements, with unchanged lines folded.
class DiffView {
  constructor(rows, notes, { isDiff = true, folds = true } = {}) {
    this.notes = notes;
    this.isDiff = isDiff;
    this.withText = new Set(findingsOf(rows.flatMap(runsOf).filter(([text]) => text)));
    this.node = element("div.diff");
    this.table = null;
    this.foldCount = 0;
    this.rowNodes = new Map(); // of the rows that are not folded
    const open = folds ? this.openRows(rows) : rows.map(() => true);
    let folded = [];
    for (const [index, row] of rows.entries()) {
      if (open[index]) {
        this.addFold(folded);
        folded = [];
        this.rowNodes.set(row, this.add(row));
      } else {
        folded.push(row);
      }
    }
    this.addFold(folded);
    if (!rows.length) this.node.append(element("p.nothing", "No text."));
  }

  worstOf(row) {
    const runs = withoutNeedlessPoints(runsOf(row), this.withText);
    return this.notes[damageFirst(findingsOf(runs), this.notes)[0]];
  }

  // Returns for each row whether it is shown at first. Known faults stay folded, unless there is nothing else to see.
  openRows(rows) {
    const isChanged = (row) => Boolean(row[2] || row.differing) || (this.worstOf(row)?.status ?? "known") !== "known";
    const changed = rows.map(isChanged);
    if (!changed.includes(true)) return rows.map(() => true);
    const open = rows.map((_, index) => changed.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).includes(true));
    let top = -1; // of the table that a row is in
    for (const [index, row] of rows.entries()) {
      if (row[0] === "tr" && top < 0) top = index;
      if (row[0] !== "tr" && Array.isArray(row)) top = -1;
      if (top >= 0 && changed[index]) open[top] = true;
    }
    return open;
  }

  addFold(rows) {
    if (rows.length < FEWEST_FOLDED) {
      rows.forEach((row) => this.add(row));
      return;
    }
    const lines = rows.reduce((sum, row) => sum + (row.lines ?? 1), 0);
    const isUnchanged = this.isDiff && !rows.some((row) => row[2] || row.differing);
    const unfolder = button("button.unfold", () => unfold(), count(lines, isUnchanged ? "unchanged line" : "more line"));
    const strip = this.addStrip(unfolder);
    const nodes = rows.map((row) => this.add(row));
    const unfold = () => {
      nodes.forEach((node) => (node.hidden = false));
      nodes[0].classList.add("unfolded");
      if (strip.contains(document.activeElement)) strip.closest(".pane").focus({ preventScroll: true });
      strip.remove();
    };
    nodes.forEach((node) => Object.assign(node, { hidden: true, unfold }));
    nodes[0].dataset.fold = this.foldCount++;
  }

  // Adds a strip across the diff, or across the table that it interrupts.
  addStrip(content) {
    if (!this.table || this.table.lastChild.hidden) return this.node.appendChild(element("div.strip", content));
    const cell = Object.assign(element("td.strip", content), { colSpan: this.table.columns + 1 });
    return this.table.appendChild(element("tr", cell));
  }

  add(row) {
    if (!Array.isArray(row)) {
      let text = `${row.lines ? count(row.lines, "line") : "Lines"} left out of this report`;
      if (row.differing) text += `, ${row.differing.toLocaleString("en")} of them changed`;
      return this.addStrip(text);
    }
    const [tag, cells, side = "", depth = 0, marker = ""] = row;
    if (tag === "tr") return this.addTableRow(row, cells, side);
    this.table = null;
    const text = Object.assign(element(`div.text.${tag}`, ...this.runNodes(cells[0][0])), { dir: "auto" });
    text.style.setProperty("--depth", depth);
    if (marker) text.prepend(element("span.marker", marker));
    return this.node.appendChild(element(`div.line.${SIDE_CLASSES[side]}`, this.gutter("div", row), text));
  }

  addTableRow(row, cells, side) {
    const columns = cells.reduce((sum, [, , colspan = 1]) => sum + colspan, 0);
    if (this.table?.columns !== columns || this.node.lastChild !== this.table) {
      this.table = this.node.appendChild(Object.assign(element("table"), { columns }));
    }
    const node = element(`tr.${SIDE_CLASSES[side]}`, this.gutter("td", row));
    for (const [runs, role = "", colSpan = 1] of cells) {
      const cell = element(role === "header" ? "th" : `td.${role}`, ...this.runNodes(runs));
      node.append(Object.assign(cell, { colSpan, dir: "auto" }));
    }
    return this.table.appendChild(node);
  }

  runNodes(runs) {
    return withoutNeedlessPoints(runs, this.withText).map((piece) => runNode(piece, this.notes));
  }

  gutter(tag, row) {
    const status = STATUS_NAMES[this.worstOf(row)?.status];
    const sign = Object.assign(element(`span.sign.${status ?? "none"}`), { title: status ?? "" });
    return element(`${tag}.gutter`, sign, SIGNS[row[2] ?? ""]);
  }
}

// Marks a finding in a pane as the current one, and brings it into sight. Returns whether the pane has it.
function jumpTo(finding, pane) {
  for (const node of pane.querySelectorAll(".current")) node.classList.remove("current");
  const marks = [...pane.querySelectorAll(`[data-findings~="${finding}"]`)];
  for (const mark of marks) {
    mark.classList.add("current");
    mark.closest("[hidden]")?.unfold();
  }
  const first = marks.find((mark) => mark.matches(".intruder")) ?? marks[0];
  if (first) reveal(first, pane, { centre: true });
  return marks.length > 0;
}
