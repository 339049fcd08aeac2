// Where the reader was at each entry of the browser's history, so that Back and Forward lead to the same place.

const visits = new Map(); // by the id that an entry has as its state
let shownVisit = null; // the id of the entry that is drawn

const scrolledNodes = () => [document.scrollingElement, byId("main"), byId("list"), ...document.querySelectorAll("#case .pane")];

// Notes the place in what is drawn. Call it before anything else is.
function leaveVisit() {
  if (!shownVisit) return;
  visits.set(shownVisit, { tops: scrolledNodes().map((node) => node.scrollTop), listStart, view: opened?.place() });
  shownVisit = null;
}

// Goes to the place that was noted for the present entry, if it has been drawn before.
function resumeVisit() {
  history.scrollRestoration = "manual";
  if (!history.state) history.replaceState(Math.random(), "");
  shownVisit = history.state;
  const visit = visits.get(shownVisit);
  if (!visit) return;
  if (visit.listStart !== listStart) drawPage(state, visit.listStart);
  if (visit.view) opened?.resume(visit.view);
  scrolledNodes().forEach((node, index) => placeAt(node, visit.tops[index]));
}
