// The causes of the overview, and the one whose cases are being gone through.

const MEMBERS_SHOWN = 3; // of a family that can be ticked, before "more" is pressed
const ROWS_ADDED = 200;

let drawnFilters = null; // for which the causes are in the page, as an address

// Returns the fields of an address that filter the cases.
function filtersOf(fields) {
  return Object.fromEntries([...Object.keys(FACETS), "text"].map((name) => [name, fields[name]]));
}

const hashOfTopic = (topic, filters = {}) => hashOf({ ...filters, cause: topic.key });

function pageCount(topic) {
  return count(topic.nodeids.length, "page");
}

// Returns a topic with only the cases that pass the filters, or null if none does. Its words are known only for all.
function narrowed(topic, passing, filters) {
  const nodeids = topic.nodeids.filter((nodeid) => passing.has(nodeid));
  if (!nodeids.length) return null;
  const isWhole = nodeids.length === topic.nodeids.length;
  const members = topic.members.map((member) => narrowed(member, passing, filters)).filter(Boolean);
  const ids = members.length ? new Set(members.flatMap((member) => [...member.ids])) : topic.ids;
  return { ...topic, nodeids, members, ids, words: isWhole && topic.words, example: isWhole ? topic.example : "", href: hashOfTopic(topic, filters) };
}

// Returns a topic's checkbox, if accepting it would settle any of its own cases.
function topicBox(topic) {
  return topic.status !== "repair" && acceptable.some(topic.has) ? causeBox(topic) : null;
}

// Returns a topic's example without what its row says already.
function exampleOf({ example, label }) {
  const text = example.replace(SOURCE_SUFFIX, "");
  return text === label || text.startsWith(`${label}: `) ? text.slice(label.length + ": ".length) : text;
}

function topicRow(topic, { isMember = false } = {}) {
  const box = topicBox(topic);
  const showsMembers = box && topic.members.length;
  const example = !showsMembers && element("span.example", exampleOf(topic));
  return element(
    `li.topic.${isMember ? "member" : ""}`,
    box ?? element("span"),
    !isMember && statusBadge(topic.status),
    element("span.what", link("a", topic.href, topic.label), example),
    element("span.figure", pageCount(topic)),
    element("span.figure", topic.words && count(topic.words, "word")),
  );
}

// Returns the rows of the first topics, and a button in the place of the others.
function firstRows(listed, most, rowsOf, { name, label }) {
  const rows = listed.slice(0, most).flatMap(rowsOf);
  const rest = listed.slice(most);
  if (!rest.length) return rows;
  const more = element(name);
  const showMore = () => {
    const added = firstRows(rest, ROWS_ADDED, rowsOf, { name, label });
    more.replaceWith(...added);
    added[0].querySelector("a").focus();
  };
  more.append(button("button.link", showMore, label(rest.length)));
  return [...rows, more];
}

// Returns a family's row, and those of its members if they can be ticked one by one.
function familyRows(family) {
  const members = topicBox(family) ? family.members : [];
  const more = { name: "li.topic.member.more", label: (number) => `${number.toLocaleString("en")} more` };
  return [topicRow(family), ...firstRows(members, MEMBERS_SHOWN, (member) => topicRow(member, { isMember: true }), more)];
}

function sectionNode(section, listed, filters) {
  const passing = new Set(listed.filter((item) => item.extractor === section.extractor).map((item) => item.nodeid));
  const left = section.families.map((family) => narrowed(family, passing, filters)).filter(Boolean);
  if (!left.length) return null;
  const more = { name: "li.topic.more", label: (number) => count(number, "more cause") };
  const rows = firstRows(left, section.shown, familyRows, more);
  return element("section", element("h3", section.title), element("ol.card.plain.topics", ...rows));
}

function betterNode(listed) {
  const better = acceptable.filter((item) => item.verdict === "better");
  if (!listed.some((item) => item.needs && item.verdict === "better")) return null;
  const what = element("span.what", link("a", "#verdict=better", "all cases that only got better"));
  const row = element("li.topic", betterBox(), statusBadge("repair"), what, element("span.figure", count(better.length, "case")));
  return element("section", element("ol.card.plain.topics", row));
}

// Draws the causes of the cases that pass the filters, unless they are in the page already.
function drawCauses(fields) {
  const filters = filtersOf(fields);
  if (drawnFilters === hashOf(filters)) return;
  drawnFilters = hashOf(filters);
  const listed = filteredCases(filters);
  const isFiltered = listed.length < cases.length;
  const nodes = [...sections.map((section) => sectionNode(section, listed, filters)), betterNode(listed)].filter(Boolean);
  if (!nodes.length) {
    const text = isFiltered ? "No case that passes the filters has a cause." : "No case has damage or an unjudged change.";
    byId("causes").replaceChildren(element("p.card.nothing", text));
    return;
  }
  const title = element("h2", isFiltered ? `Causes in ${listed.length.toLocaleString("en")} of ${count(cases.length, "case")}` : "Causes");
  const advice = acceptable.length && element("p.quiet", "Tick what is intended. A case is accepted once all of its causes are.");
  const start = button("button.primary", () => stepCase(1), "Open the first case");
  byId("causes").replaceChildren(element("header.heading", element("div", title, advice), start), ...nodes);
}

// Returns the next or previous family, or the next member where one of those is open.
function neighbourOf(topic, by) {
  if (!topic) return by > 0 ? families[0] : undefined;
  const isIn = (family) => family === topic || family.members.includes(topic);
  const family = families.find(isIn) ?? families.find(({ ids }) => [...topic.ids].some((id) => ids.has(id)));
  const position = family?.members.indexOf(topic) ?? -1;
  return (position >= 0 && family.members[position + by]) || families[families.indexOf(family) + by];
}

function topicBanner(topic) {
  const box = topicBox(topic);
  const next = neighbourOf(topic, 1);
  return element(
    "div.banner",
    statusBadge(topic.status),
    element("b", topic.label),
    element("span.quiet", pageCount(topic), hasSeveralExtractors && ` of ${topic.extractors.join(", ")}`),
    box && element("label.accept", box, "Accept cause"),
    link("a.next-cause", next ? hashOfTopic(next) : "#", next ? "Next cause" : "All causes"),
  );
}
