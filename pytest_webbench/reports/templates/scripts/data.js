// The run, its cases and its causes, as reports/html/cases.py gives them.

const run = JSON.parse(byId("run").textContent);
const hasSeveralExtractors = run.extractors.length > 1;

const cases = JSON.parse(byId("data").textContent).map((fields, index) => {
  const [name, nodeid, extractor, verdict, tags, kinds, causes, needs, needsConsent, checksum, score, before, lead, hasDamage, hasNetGain, packed] =
    fields;
  return { index, name, nodeid, extractor, verdict, tags, kinds, causes, needs, needsConsent, checksum, score, before, lead, hasDamage, hasNetGain, packed };
});

// Returns these causes as a topic.
// A topic is what can be opened and ticked as one: a cause, or a family of causes that differ only in their element.
function topicOf(causes) {
  const [first] = causes;
  const isFamily = causes.length > 1;
  return {
    key: isFamily ? `${first.status}:${first.cause}` : first.id,
    label: isFamily ? first.cause : first.label,
    status: first.status,
    example: first.example,
    ids: new Set(causes.map((cause) => cause.id)),
    words: causes.reduce((sum, cause) => sum + cause.words, 0),
    nodeids: [...new Set(causes.flatMap((cause) => cause.cases))],
    members: isFamily ? causes.map((cause) => topicOf([cause])) : [],
  };
}

const families = run.families.map(topicOf);
const topics = new Map(families.flatMap((family) => [family, ...family.members]).map((topic) => [topic.key, topic]));

function findCase(nodeid, extractor) {
  return cases.find((item) => item.nodeid === nodeid && (!extractor || item.extractor === extractor));
}

const detailsOf = (item) => unpack(item.packed);

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function scoreText(item) {
  if (item.score === null || run.metric === "success_rate") return "";
  const after = item.score.toFixed(3);
  if (item.before === null || item.before === item.score) return after;
  return `${item.before.toFixed(3)} → ${after}`;
}
