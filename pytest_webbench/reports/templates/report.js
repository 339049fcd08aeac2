"use strict";
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const cases = JSON.parse(byId("data").textContent).map(
  ([name, extractor, verdict, tag, kind, failing, score, lead, searched, packed]) => ({
    name, extractor: [extractor], verdict: [verdict], tag, kind, failing, score, lead, searched, packed,
  }),
);
const facets = ["verdict", "tag", "kind", "extractor"];
const several = !byId("extractor").parentElement.hidden;
let matching = [];

// Text only ever enters the page through append, which never parses it.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const badge = (text, style = text) => element("span", `badge ${style}`, text);
const figure = (value) => (Number.isInteger(value) ? String(value) : value.toFixed(value > 10 ? 1 : 4));

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function pieces([parts]) {
  return parts.map(([text, styles, kind]) => {
    const node = element(kind ? "mark" : "span", styles, text);
    if (kind) node.title = kind;
    return node;
  });
}

function cell(part) {
  const [parts, rowSpan, colSpan] = part;
  const node = element("td", parts.some(([, , kind]) => kind) ? "differs" : "", ...pieces(part));
  return Object.assign(node, { rowSpan, colSpan });
}

function side(title, lines) {
  const node = element("div", `side ${title}`, element("h3", "", title));
  node.tabIndex = 0;
  for (const [tag, parts] of lines) {
    if (tag === "tr") {
      if (node.lastChild.tagName !== "TABLE") node.append(element("table"));
      node.lastChild.append(element("tr", "", ...parts.map(cell)));
    } else {
      const line = element("div", `line ${tag}`, ...(tag === "gap" ? ["⋯"] : pieces(parts[0])));
      node.append(Object.assign(line, { dir: "auto" }));
    }
  }
  if (!lines.length) node.append(element("div", "line gap", "(no text)"));
  return node;
}

function pages(boxes) {
  return [...new Set(boxes.map((box) => box.page))].slice(0, 8).map((page) => {
    const drawn = boxes.filter((box) => box.page === page).map(({ label, bbox, role }) => {
      const node = element("div", `box ${role}`, label);
      const [left, top, width, height] = bbox.map((share) => `${100 * share}%`);
      Object.assign(node.style, { left, top, width, height });
      return Object.assign(node, { title: `${label} (${role})` });
    });
    const caption = element("figcaption", "quiet", `Page ${page}: output solid, expected dashed`);
    return element("figure", "page", element("div", "sheet", ...drawn), caption);
  });
}

function details({ nodeid, metrics, findings, leftOut, excerpts, checks, passed, healed, hits }) {
  const told = new Set(findings.map((note) => note.kind));
  const isFinding = (check) => check.name === check.type && told.has(check.type) && check.outcome !== "error";
  const isRuleNote = (note) => note.cause.startsWith(`${note.kind} rules`);
  const notes = findings.filter((note) => !isRuleNote(note));
  for (const note of findings.filter(isRuleNote)) told.delete(note.kind);
  const lines = [
    ...notes.map((it) => [badge(it.status, it.status === "new" ? "failed" : it.status), it.kind, it.message]),
    ...(leftOut ? [["", "", `… and ${leftOut} more findings`]] : []),
    ...checks.filter((it) => !isFinding(it)).map((it) => [badge(it.outcome), it.name, it.message]),
    ...healed.map((it) => [badge("healed", "changed"), it.name, `${it.original} became ${it.healed}`]),
  ];
  const list = lines.map(([mark, name, text]) => element("li", "", mark, " ", element("b", "", name), " ", text));
  const sides = ["reference", "snapshot", "output"].filter((title) => excerpts?.[title] || (excerpts && title === "output"));
  const scores = Object.entries(metrics).map(([name, value]) => `${name} ${figure(value)}`);
  return element(
    "div", "details",
    element("ul", "plain scroll short", ...list),
    hits.length ? element("ol", "", ...hits.map((hit) => element("li", "", hit))) : "",
    element("div", "sides", ...sides.map((title) => side(title, excerpts[title] ?? []))),
    ...pages(excerpts?.boxes ?? []),
    element("p", "quiet", [nodeid, `${passed} checks passed`, ...scores].join(" · ")),
  );
}

function row(item) {
  const name = element("b", "", several ? `${item.extractor}: ${item.name}` : item.name);
  const score = item.score === null ? "" : `${byId("list").dataset.metric} ${item.score.toFixed(3)}`;
  const lead = element("span", item.failing ? "failing" : "quiet", item.lead);
  const heading = element("summary", "", badge(item.verdict[0]), Object.assign(name, { title: item.name }), lead, element("span", "quiet", score));
  const node = element("details", "case", heading);
  node.addEventListener("toggle", async () => node.append(details(await unpack(item.packed))), { once: true });
  return node;
}

function showMore() {
  const list = byId("list");
  list.append(...matching.slice(list.children.length, list.children.length + PAGE).map(row));
  byId("more").hidden = list.children.length >= matching.length;
}

function filter() {
  const text = byId("text").value.trim().toLowerCase();
  const chosen = facets.map((facet) => [facet, byId(facet).value]).filter(([, value]) => value);
  const hasText = (item) => (item.lowered ??= `${item.name} ${item.lead} ${item.searched}`.toLowerCase()).includes(text);
  matching = cases.filter((item) => chosen.every(([facet, value]) => item[facet].includes(value)) && (!text || hasText(item)));
  byId("shown").value = `${matching.length} of ${cases.length}`;
  byId("list").replaceChildren();
  showMore();
}

for (const facet of facets) {
  const values = [...new Set(cases.flatMap((item) => item[facet]))].sort();
  byId(facet).append(new Option("all", ""), ...values.map((value) => new Option(value)));
}
for (const id of [...facets, "text"]) byId(id).addEventListener("input", filter);
for (const button of document.querySelectorAll("button[data-verdict], button[data-kind]")) {
  button.addEventListener("click", () => {
    for (const id of [...facets, "text"]) byId(id).value = button.dataset[id] ?? "";
    filter();
    byId("cases").scrollIntoView();
  });
}
byId("more").addEventListener("click", showMore);
filter();
if (matching[0]?.failing) byId("list").firstChild.open = true;
