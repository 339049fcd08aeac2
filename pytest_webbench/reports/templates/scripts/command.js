// The `webbench accept` command that the ticks add up to.

const CHECKSUM_DIGITS = 8;

function shellWord(word) {
  if (/^[\w@%+:,./-]+$/.test(word)) return word;
  return `'${word.replaceAll("'", `'"'"'`)}'`;
}

// Returns the case's name for the command, or else its node id.
// A name will do if it is that of one page, and has no backslash, which may spell out what could not be printed.
function shortestName(item) {
  const isTaken = (other) => other.nodeid !== item.nodeid && [other.name, other.nodeid].includes(item.name);
  item.argument ??= item.name.includes("\\") || cases.some(isTaken) ? item.nodeid : item.name;
  return item.argument;
}

// Returns the checksum of these cases' outputs, as `checksum` in run/pending.py does.
function checksumOf(items) {
  const total = items.reduce((sum, item) => (sum + parseInt(item.checksum, 16)) % 16 ** CHECKSUM_DIGITS, 0);
  return total.toString(16).padStart(CHECKSUM_DIGITS, "0");
}

function commandFor(extractor, accepted) {
  const words = ["webbench", "accept"];
  if (hasSeveralExtractors) words.push("--extractor", extractor);
  if (accepted.some((item) => item.needsConsent)) words.push("--worse");
  if (accepted.some(isAcceptedAsBetter)) words.push("--better");
  const causes = new Set(accepted.filter(isAcceptedByCauses).flatMap((item) => item.needs));
  for (const id of causes) words.push("--cause", id);
  words.push("--from-report", checksumOf(accepted));
  const names = accepted.filter((item) => !isAcceptedOtherwise(item)).map(shortestName);
  if (names.some((name) => name.startsWith("-"))) words.push("--");
  return [...words, ...names].map(shellWord).join(" ");
}

function acceptedText(accepted) {
  const worse = accepted.filter((item) => item.verdict === "worse");
  const waiting = acceptable.filter((item) => !isAccepted(item) && item.needs.some((id) => ticked.causes.has(id)));
  let text = `Accepts ${accepted.length} of ${count(acceptable.length, "case")}`;
  if (worse.length) text += `, ${worse.length} of them worse`;
  if (waiting.length) text += `. ${count(waiting.length, "case")} with a ticked cause still ${waiting.length === 1 ? "has" : "have"} others`;
  return `${text}.`;
}

function drawCommand() {
  const accepted = acceptable.filter(isAccepted);
  const commands = [];
  for (const extractor of run.extractors) {
    const own = accepted.filter((item) => item.extractor === extractor);
    if (own.length) commands.push(commandFor(extractor, own));
  }
  byId("accept").hidden = !ticked.causes.size && !accepted.length;
  byId("settled").textContent = acceptedText(accepted);
  byId("command").textContent = commands.join("\n");
  byId("command").hidden = byId("copy").hidden = !commands.length;
  byId("copy").textContent = "Copy";
}

async function copyCommand() {
  getSelection().selectAllChildren(byId("command"));
  try {
    await navigator.clipboard.writeText(byId("command").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    byId("copy").textContent = "Selected"; // the clipboard is closed to pages that are not served securely
  }
}
