// Which pages one extractor loses to another, and by which faults.

const TIE = 1e-9; // as in reports/ranking.py
const LEAST_SHARED = 0.8; // of a fault's place, size and words, for the winner to have it too
const NEAR = 3; // characters between two places that count as one; a gap may go with the text on either side

// Returns the two extractors to compare: by default, the runner-up and the leader. Only an address can make them one.
function chosenExtractors() {
  const known = (name) => (run.ranked.includes(name) ? name : undefined);
  const otherThan = (taken) => run.ranked.find((name) => name !== taken);
  const fields = address();
  const winner = known(fields.winner) ?? otherThan(fields.loser);
  return { loser: known(fields.loser) ?? otherThan(winner), winner };
}

// Returns a name in the address that is not among the compared extractors, if there is one.
function unknownExtractor({ loser, winner }) {
  return [loser, winner].find((name) => name && !run.ranked.includes(name));
}

// Returns the loser's cases, each with the winner's case and its lead, the largest lead first.
function losses() {
  const { loser, winner } = chosenExtractors();
  const [behind, ahead] = [run.ranked.indexOf(loser), run.ranked.indexOf(winner)];
  const entries = [];
  for (const [indexes, scores] of run.comparedScores) {
    const lead = scores[ahead] - scores[behind];
    if (lead > TIE) entries.push([cases[indexes[behind]], { winnerCase: cases[indexes[ahead]], lead }]);
  }
  return new Map(entries.sort(([, first], [, second]) => second.lead - first.lead));
}

function sizeOf(stretches) {
  return stretches.reduce((sum, [start, stop]) => sum + stop - start, 0);
}

// Returns how many characters two lists of stretches have in common.
function overlapOf(stretches, others) {
  const parts = stretches.flatMap(([start, stop]) => others.map(([first, last]) => [Math.max(start, first), Math.min(stop, last)]));
  return sizeOf(parts.filter(([start, stop]) => start < stop));
}

function wordsInCommon(first, second) {
  return [...first].filter((word) => second.has(word)).length;
}

// Whether the winner has a fault too: of the same cause, at the same place, as large, and with the same words put there.
function isShared(fault, loser, winner) {
  const sameCause = winner.spots.filter((spot) => !spot.rule && spot.cause === fault.cause);
  if (!fault.judged.length) return sameCause.length > 0;
  const around = fault.judged.map(([start, stop]) => [start - NEAR, stop + NEAR]);
  const isNear = ([start, stop]) => around.some(([first, last]) => start <= last && first <= stop);
  const alike = sameCause.filter((spot) => spot.judged.some(isNear));
  const covered = overlapOf(fault.judged, alike.flatMap((spot) => spot.judged));
  const written = loser.wordsOf(fault.marks);
  return (
    alike.length > 0 &&
    covered >= LEAST_SHARED * sizeOf(fault.judged) &&
    alike.reduce((sum, spot) => sum + spot.words, 0) >= LEAST_SHARED * fault.words &&
    wordsInCommon(written, winner.wordsOf(alike.flatMap((spot) => spot.marks))) >= LEAST_SHARED * written.size
  );
}

// Returns the loser's faults and failed rules: those that are its `own`, and the number that the winner has too.
function faultsOfLoser(loser, winner) {
  const winnersRules = new Map(winner.spots.map((spot) => [spot.rule, spot]));
  const isOwn = (spot) => (spot.rule ? spot.score < winnersRules.get(spot.rule)?.score - TIE : !isShared(spot, loser, winner));
  const faults = loser.spots.filter((spot) => spot.message);
  const own = faults.filter(isOwn);
  return { own, shared: faults.length - own.length };
}

// Returns a fault's stretches in the loser's output, and those at the same place in the winner's.
function placesOfFault(fault, loser, winner) {
  if (!fault.rule && !fault.judged.length) return [[], []];
  if (!fault.rule) {
    const kept = sizeOf(fault.marks) ? loser.placeOfJudged(fault.judged).filter(([start, stop]) => start < stop) : [];
    return [[...fault.marks, ...kept], winner.placeOfJudged(fault.judged)];
  }
  const inWinner = winner.spots.find((spot) => spot.rule === fault.rule).marks;
  if (!inWinner.length) return [fault.marks, fault.marks.length ? winner.placeLike(loser, fault.marks[0]) : []];
  // The loser's nearest miss is another passage if the winner has that as well as the rule's text.
  const wanted = inWinner.map((stretch) => winner.textOf(stretch));
  const whole = winner.textOf([0, winner.characters.length]);
  const isAnother = (text) => !wanted.some((right) => right.includes(text)) && whole.includes(text);
  const inLoser = fault.marks.filter((stretch) => !isAnother(loser.textOf(stretch)));
  return [inLoser.length ? inLoser : loser.placeLike(winner, inWinner[0]), inWinner];
}

// Returns a case with its details and its output. A crash has no output, and nor has a summary of an earlier release.
async function sideOf(item) {
  const details = await detailsOf(item);
  return { item, details, output: details.excerpts.placed && new PlacedOutput(details.excerpts.placed) };
}

async function lossOf(item, winnerCase) {
  const [loser, winner] = await Promise.all([item, winnerCase].map(sideOf));
  const faults = loser.output && winner.output ? faultsOfLoser(loser.output, winner.output) : null;
  return { loser, winner, faults };
}

const lossLeads = new Map(); // by the indexes of the two cases

async function leadOfLoss(item, winnerCase) {
  const { loser, faults } = await lossOf(item, winnerCase);
  if (!faults) return loser.details.error ?? "";
  return faults.own[0]?.message ?? "No fault that the other lacks";
}

// Returns an element for the list, which gets the loser's worst fault of its own once both cases are unpacked.
function lossLeadNode(item, { winnerCase }) {
  const key = `${item.index} ${winnerCase.index}`;
  if (!lossLeads.has(key)) lossLeads.set(key, leadOfLoss(item, winnerCase));
  const node = element("span");
  lossLeads.get(key).then((text) => node.append(text));
  return node;
}
