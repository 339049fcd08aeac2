// The causes of the overview, and the one whose cases are being gone through.

const MEMBERS_SHOWN = 3; // of a family, before "more" is pressed
const MEMBERS_ADDED = 200;

const hashOfTopic = (topic) => hashOf({ cause: topic.key });

function pageCount(topic) {
  return count(topic.nodeids.length, "page");
}

function topicRow(topic, { isMember = false } = {}) {
  const name = link("a", hashOfTopic(topic), topic.label);
  const example = !topic.members.length && element("span.example", topic.example.replace(SOURCE_SUFFIX, ""));
  return element(
    `li.topic.${isMember ? "member" : ""}`,
    causeBox(topic) ?? element("span"),
    !isMember && statusBadge(topic.status),
    element("span.what", name, example),
    element("span.figure", pageCount(topic)),
    element("span.figure", topic.words && count(topic.words, "word")),
  );
}

function memberRows(members, most) {
  const rows = members.slice(0, most).map((member) => topicRow(member, { isMember: true }));
  const rest = members.slice(most);
  if (!rest.length) return rows;
  const more = element("li.topic.member.more");
  const showMore = () => {
    const added = memberRows(rest, MEMBERS_ADDED);
    more.replaceWith(...added);
    added[0].querySelector("a").focus();
  };
  more.append(button("button.link", showMore, `${rest.length.toLocaleString("en")} more`));
  return [...rows, more];
}

function betterRow() {
  const better = acceptable.filter((item) => item.verdict === "better");
  if (!better.length) return null;
  const what = element("span.what", link("a", "#verdict=better", "cases that only got better"));
  return element("li.topic", betterBox(), statusBadge("repair"), what, element("span.figure", count(better.length, "case")));
}

function drawCauses() {
  const list = element("ol.card.plain.topics");
  for (const family of families) list.append(topicRow(family), ...memberRows(family.members, MEMBERS_SHOWN));
  list.append(betterRow() ?? "");
  if (!list.children.length) {
    byId("causes").append(element("p.card.nothing", "No case has damage or an unjudged change."));
    return;
  }
  const advice = acceptable.length && element("p.quiet", "Tick what is intended. A case is accepted once all of its causes are.");
  const start = button("button.primary", () => stepCase(1), "Open the first case");
  byId("causes").append(element("header.heading", element("div", element("h2", "Causes, worst first"), advice), start), list);
}

// Returns the next or previous family, or the next member where one of those is open.
function neighbourOf(topic, by) {
  if (!topic) return by > 0 ? families[0] : undefined;
  const family = families.find((candidate) => candidate.members.includes(topic));
  return family?.members[family.members.indexOf(topic) + by] ?? families[families.indexOf(family ?? topic) + by];
}

function topicBanner(topic) {
  const box = causeBox(topic);
  const next = neighbourOf(topic, 1);
  return element(
    "div.banner",
    statusBadge(topic.status),
    element("b", topic.label),
    element("span.quiet", pageCount(topic)),
    box && element("label.accept", box, "Accept cause"),
    link("a.next-cause", next ? hashOfTopic(next) : "#", next ? "Next cause" : "All causes"),
  );
}
