// The old and the new document of a diff, each alone or side by side.

const FEWEST_LINES_TO_SPLIT = 40; // that only one document has; with fewer, one diff is easy enough to read

// Whether most lines of a long diff are in only one document, so that one column would be a mesh of both.
function isHeavilyChanged(rows) {
  const linesOf = (side) => rows.filter((row) => row[2] === side).length;
  const [lost, gained] = [linesOf("-"), linesOf("+")];
  return Math.min(lost, gained) >= FEWEST_LINES_TO_SPLIT / 2 && lost + gained > rows.length / 2;
}

// Returns a row of a diff as the document of one side has it, or null if that lacks it.
function rowOfSide(row, side) {
  if (!Array.isArray(row)) return row.differing ? {} : row; // a gap counts the changed lines of both sides together
  const [tag, cells, rowSide = "", depth, marker, alone = {}] = row;
  if (rowSide) return rowSide === side ? row : null;
  const isKept = ([, , runSide]) => !runSide || runSide === side;
  const ownCells = cells.map(([runs, ...rest]) => [runs.filter(isKept), ...rest]);
  return alone[side] ?? [tag, ownCells, "", depth, marker];
}

// One document of a diff, unfolded, in a pane of its own.
class SideView {
  constructor(rows, side, notes, title) {
    const ownRows = rows.map((row) => rowOfSide(row, side));
    const view = new DiffView(ownRows.filter(Boolean), notes, { folds: false });
    this.rows = rows;
    this.rowNodes = ownRows.map((row) => view.rowNodes.get(row)); // by the index of the diff's row
    this.node = scroller("div.pane.alone", title, view.node);
  }

  // Returns how far down the pane's content the diff's row with this index is, or would be.
  topOf(index) {
    const node = this.rowNodes.find((candidate, position) => candidate && position >= index);
    if (!node) return this.node.scrollHeight;
    return node.getBoundingClientRect().top - this.node.getBoundingClientRect().top + this.node.scrollTop;
  }

  // Brings a finding into sight, or the place where only the other document has it. Returns whether it is marked here.
  jumpTo(finding) {
    if (jumpTo(finding, this.node)) return true;
    const index = this.rows.findIndex((row) => findingsOf(runsOf(row)).includes(finding));
    if (index >= 0) this.node.scrollTop = this.topOf(index) - this.node.clientHeight * READING_HEIGHT;
    return false;
  }
}

// Returns the indexes of the rows at which both documents are at the same place: all but those inside a change.
function commonPlaces(rows) {
  const isInsideAChange = (index) => rows[index][2] && rows[index - 1]?.[2] && rows[index - 1][2] + rows[index][2] !== "+-";
  return [...[...rows.keys()].filter((index) => !isInsideAChange(index)), rows.length];
}

// Scrolls one side to the place that the other shows.
function follow(leader, follower, places) {
  const line = leader.node.clientHeight * READING_HEIGHT;
  const position = leader.node.scrollTop + line;
  const next = places.findIndex((index) => leader.topOf(index) > position);
  if (next <= 0 || !leader.node.scrollTop) {
    follower.node.scrollTop = 0;
    return;
  }
  const [start, stop] = [places[next - 1], places[next]];
  const share = (position - leader.topOf(start)) / (leader.topOf(stop) - leader.topOf(start));
  follower.node.scrollTop = follower.topOf(start) + share * (follower.topOf(stop) - follower.topOf(start)) - line;
}

// Both documents of a diff, which scroll together.
class SplitView {
  constructor(rows, notes, titles) {
    this.sides = ["-", "+"].map((side, index) => new SideView(rows, side, notes, titles[index]));
    this.node = element("div.split", ...this.sides.map(({ node }, index) => element("div", element("h4", titles[index]), node)));
    this.places = commonPlaces(rows);
    for (const [leader, follower] of [this.sides, this.sides.toReversed()]) {
      leader.node.onscroll = () => {
        if (leader.node.scrollTop === leader.node.placedAt) return; // a script has scrolled it, and not the reader
        leader.node.placedAt = null;
        follow(leader, follower, this.places);
        follower.node.placedAt = follower.node.scrollTop;
      };
    }
  }

  // Brings a finding into sight on both sides, which for moved text are different places. Returns whether either marks it.
  jumpTo(finding) {
    const isMarked = this.sides.map((side) => side.jumpTo(finding));
    if (isMarked[0] !== isMarked[1]) follow(...(isMarked[0] ? this.sides : this.sides.toReversed()), this.places);
    for (const { node } of this.sides) node.placedAt = node.scrollTop;
    return isMarked.includes(true);
  }
}
