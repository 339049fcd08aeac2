// The run, its cases and its causes, as reports/html/cases.py gives them.

const run = JSON.parse(byId("run").textContent);
const hasSeveralExtractors = run.extractors.length > 1;

const cases = JSON.parse(byId("data").textContent).map((fields, index) => {
  const [name, nodeid, extractor, verdict, tags, kinds, causes, needs, needsConsent, checksum, score, before, lead, hasDamage, hasNetGain, packed] =
    fields;
  return { index, name, nodeid, extractor, verdict, tags, kinds, causes, needs, needsConsent, checksum, score, before, lead, hasDamage, hasNetGain, packed };
});

// Returns these causes as a topic: those of one extractor's `section`, or else of the whole run.
// A topic is what can be opened and ticked as one: a cause, or a family of causes that differ only in their element.
function topicOf(causes, section = null, label = causes[0].cause) {
  const [first] = causes;
  const isFamily = causes.length > 1;
  const ids = new Set(causes.map((cause) => cause.id));
  const nodeids = new Set(causes.flatMap((cause) => cause.cases));
  const labels = new Set(causes.map((cause) => cause.label));
  const isInSection = (item) => item.extractor === section.extractor && nodeids.has(item.nodeid);
  return {
    key: keyOf(isFamily ? `${first.status}:${first.cause}` : first.id, section),
    label: isFamily ? label : first.label,
    status: first.status,
    example: first.example,
    ids,
    words: causes.reduce((sum, cause) => sum + cause.words, 0),
    nodeids: [...nodeids],
    extractors: [...new Set(causes.flatMap((cause) => cause.extractors))],
    has: section ? isInSection : (item) => item.causes.some((id) => ids.has(id)),
    // A known fault has no id of a cause.
    hasFinding: (note) => ids.has(note.group) || (note.status === "known" && labels.has(note.label || note.cause)),
    members: isFamily ? causes.map((cause) => topicOf([cause], section)) : [],
  };
}

const sectionKeys = new Set();

// Returns a topic's key for an address. Several sections may have one cause, each with its own cases.
function keyOf(name, section) {
  if (!section) return name;
  let key = hasSeveralExtractors ? `${section.extractor}:${name}` : name;
  while (sectionKeys.has(key)) key += "-again";
  sectionKeys.add(key);
  return key;
}

// As reports/html/overview.py gives them.
const sections = JSON.parse(byId("sections").textContent).map((section) => ({
  ...section,
  families: section.families.map(({ causes, label }) => topicOf(causes, section, label)),
}));
const families = sections.flatMap((section) => section.families);
const everyFamily = [...run.families.map((causes) => topicOf(causes)), ...families];
const topics = new Map(everyFamily.flatMap((family) => [family, ...family.members]).map((topic) => [topic.key, topic]));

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
