// A whole output with places marked in it. `PlacedOutput` in run/results.py has the data.

const ANCHOR_WORDS = 3; // in a row that both outputs have once, for that to be taken as one place
const LONGEST_WORD = 20; // characters by which a mark grows at each end
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

class PlacedOutput {
  constructor({ text, blocks, styles = {}, spelled = {}, matches = [], spots = [], ...rest }) {
    Object.assign(this, { blocks, styles, spelled, matches });
    this.characters = Array.from(text); // positions count code points
    this.spots = spots.map((spot) => ({ marks: [], judged: [], words: 0, score: 0, ...spot }));
    this.charactersLeftOut = rest.characters_left_out ?? 0;
    this.spotsLeftOut = rest.spots_left_out ?? 0;
  }

  textOf([start, stop]) {
    const characters = this.characters.slice(start, stop);
    return characters.map((character, offset) => this.spelled[start + offset] ?? character).join("").replaceAll("\r", "");
  }

  wordsOf(stretches) {
    const text = stretches.map((stretch) => this.textOf(stretch)).join(" ");
    return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  }

  // Returns where this output has these stretches of the reference or source. If it has none, the place where they would be.
  placeOfJudged(stretches) {
    const places = [];
    let nearest = [0, 0];
    for (const [judged, own, size] of this.matches) {
      for (const [start, stop] of stretches) {
        const [first, last] = [Math.max(start, judged), Math.min(stop, judged + size)];
        if (first < last) places.push([own + first - judged, own + last - judged]);
      }
      const reached = Math.min(stretches[0][0] - judged, size);
      if (reached >= 0) nearest = [own + reached, own + reached];
    }
    return places.length ? places : [nearest];
  }

  // Returns each run of a few words that occurs only once, with its stretch.
  get anchors() {
    if (this.knownAnchors) return this.knownAnchors;
    const text = this.characters.map((character) => character.toLowerCase()[0]).join(""); // one unit for each position
    const words = [...text.matchAll(/[\p{L}\p{N}]+/gu)];
    const runs = words.slice(ANCHOR_WORDS - 1).map((_, index) => words.slice(index, index + ANCHOR_WORDS));
    this.knownAnchors = new Map();
    for (const run of runs) {
      const key = run.join(" ");
      const stretch = [run[0].index, run.at(-1).index + run.at(-1)[0].length];
      this.knownAnchors.set(key, this.knownAnchors.has(key) ? null : stretch);
    }
    return this.knownAnchors;
  }

  // Returns the place for a stretch of another output, next to the nearest words around it that both have.
  placeLike(other, [start, stop]) {
    let nearest = { distance: Infinity, places: [] };
    for (const [key, theirs] of other.anchors) {
      const own = this.anchors.get(key);
      if (!own || !theirs) continue;
      const [distance, position] = theirs[1] <= start ? [start - theirs[1], own[1]] : [Math.max(0, theirs[0] - stop), own[0]];
      if (distance < nearest.distance) nearest = { distance, places: [[position, position]] };
    }
    return nearest.places;
  }

  // Returns a stretch with the whole of the words at its ends.
  widened([start, stop]) {
    const isInWord = (position) => WORD_CHARACTER.test(this.characters[position] ?? "");
    const isInsideWord = (position) => isInWord(position - 1) && isInWord(position);
    let [first, last] = [start, stop];
    while (isInsideWord(first) && start - first < LONGEST_WORD) first--;
    while (isInsideWord(last) && last - stop < LONGEST_WORD) last++;
    return [first, last];
  }

  // Returns the output as elements. `marks` are {stretch, index}, and `tone` is their class.
  nodes(exactMarks, tone) {
    const marks = exactMarks.map(({ stretch, index }) => ({ stretch: this.widened(stretch), index }));
    const waiting = new Set(marks.filter(({ stretch: [start, stop] }) => start === stop));
    const contentOf = (stretch) => this.runNodes(stretch, marks, waiting, tone);
    const nodes = this.blocks.map(([tag, stretch, marker = "", rows = []]) => {
      if (tag !== "table") return Object.assign(element(`div.block.${tag}`, marker, ...contentOf(stretch)), { dir: "auto" });
      const cell = ([start, stop, rowSpan, colSpan]) => Object.assign(element("td", ...contentOf([start, stop])), { rowSpan, colSpan });
      return element("table", ...rows.map((row) => element("tr", ...row.map(cell))));
    });
    if (!nodes.length) nodes.push(element("p.nothing", "No text."));
    if (this.charactersLeftOut) nodes.push(element("p.nothing", `${count(this.charactersLeftOut, "character")} left out of this report.`));
    return [...nodes, ...[...waiting].map((point) => markNode("", [point], tone))];
  }

  // Returns the elements of a block or cell. It takes the points up to its end out of `waiting`, and shows them.
  runNodes([start, stop], allMarks, waiting, tone) {
    const touches = ([first, last]) => first < stop && last > start;
    const marks = allMarks.filter(({ stretch }) => touches(stretch));
    const styles = Object.entries(this.styles).flatMap(([style, all]) => all.filter(touches).map((stretch) => ({ style, stretch })));
    const inner = [...marks, ...styles].flatMap(({ stretch }) => stretch).filter((edge) => start < edge && edge < stop);
    const edges = [...new Set([start, ...inner, stop])].sort((first, second) => first - second);
    const nodes = [];
    for (const [index, edge] of edges.entries()) {
      const points = [...waiting].filter(({ stretch }) => stretch[0] <= edge);
      points.forEach((point) => waiting.delete(point));
      if (points.length) nodes.push(markNode("", points, tone));
      if (edge === stop) break;
      const covers = ({ stretch }) => stretch[0] <= edge && edge < stretch[1];
      const text = this.textOf([edge, edges[index + 1]]);
      const node = marks.some(covers) ? markNode(text, marks.filter(covers), tone) : element("span", text);
      node.classList.add(...styles.filter(covers).map(({ style }) => style));
      nodes.push(node);
    }
    return nodes;
  }
}

function markNode(text, marks, tone) {
  const node = element(`mark.${tone}.${text ? "" : "point"}`, text);
  node.dataset.faults = marks.map(({ index }) => index).join(" ");
  return node;
}
