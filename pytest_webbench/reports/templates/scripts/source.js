// What the source has at a finding's place: markup or text, or a page with a box on it.

function boxNode(name, bbox, label = "") {
  const node = element(name, label);
  const [left, top, width, height] = bbox.map((share) => `${100 * share}%`);
  Object.assign(node.style, { left, top, width, height });
  return node;
}

function pictureNode(picture, note) {
  const image = Object.assign(element("img"), { src: `data:image/png;base64,${picture.png}`, alt: `Page ${picture.page}` });
  const bbox = note?.source?.bbox;
  const sheet = element("div.sheet", image, bbox && boxNode(`div.spot.${note.source.is_near ? "near" : STATUS_NAMES[note.status]}`, bbox));
  const showSpot = () => bbox && sheet.isConnected && reveal(sheet.lastChild, sheet.closest(".pane"), { centre: true });
  const zoom = () => {
    sheet.classList.toggle("zoomed");
    showSpot();
  };
  image.onload = showSpot;
  return Object.assign(button("button.zoom", zoom, sheet), { title: "Zoom" });
}

function quotationNodes(quotation) {
  const runs = quotation.runs.map((piece) => runNode(piece, []));
  const remark = quotation.is_near && element("p.nearby", "What changed was not found in the source. Its place is next to the underlined text.");
  return [remark, quotation.path && element("p.path", quotation.path), element("pre.quotation", ...runs)];
}

// Returns the pages after the first that a finding's text goes on to, or a remark for those without a picture.
function laterPageNodes({ page, last_page: lastPage }, pictures) {
  const later = pictures.filter((picture) => picture.png && picture.page > page && picture.page <= lastPage);
  later.sort((first, second) => first.page - second.page);
  const lacking = lastPage - page - later.length;
  const remark = `The text goes on to page ${lastPage}.${lacking ? ` The report has no picture of ${count(lacking, "page")} of it.` : ""}`;
  return [element("p.nearby", remark), ...later.map((picture) => pictureNode(picture))];
}

function pageNodes(picture, note, pictures) {
  const place = note?.source;
  const remark = place?.is_near && element("p.nearby", "What changed was not found on the page. The dotted box is on the text before it.");
  return [remark, pictureNode(picture, note), ...(place?.last_page ? laterPageNodes(place, pictures) : [])];
}

function sourceNodes(details, finding) {
  const { pictures = [], quotations = [] } = details.excerpts;
  const note = details.findings[finding];
  const page = note?.source?.page;
  const picture = page ? pictures.find((candidate) => candidate.page === page) : pictures[0];
  if (picture?.png) return pageNodes(picture, note, pictures);
  const remarks = [];
  if (picture) remarks.push(`There is no picture of page ${picture.page}: ${picture.problem}.`);
  else if (pictures.length) remarks.push(`Page ${page} is left out: the case has pictures of ${count(pictures.length, "page")}.`);
  const quotation = quotations.find((candidate) => candidate.findings.includes(finding));
  if (!note?.source) remarks.push("This finding has no place in the source.");
  else if (!quotation) remarks.push(`This place is left out: the case quotes ${count(quotations.length, "place")}.`);
  return [...remarks.map((remark) => element("p.nothing", remark)), ...(quotation ? quotationNodes(quotation) : [])];
}

function drawSource(panel, details, finding) {
  const pane = panel.querySelector(".pane");
  panel.querySelector(".place").textContent = details.places[finding] ?? "";
  pane.replaceChildren(...sourceNodes(details, finding).filter(Boolean));
  pane.scrollTo(0, 0);
  const focus = pane.querySelector(".focus");
  if (focus) reveal(focus, pane, { centre: true });
}

function sourcePanel(details) {
  if (!details.excerpts.pictures && !details.findings.some((note) => note.source)) return null;
  const heading = element("header", element("h3", "Source"), element("span.place.quiet"));
  return element("section.panel.source", heading, scroller("div.pane", "Source"));
}

// Returns a figure for each page, with the elements that an extractor has located and those that layout rules expect.
function layoutFigures(boxes) {
  return [...new Set(boxes.map((box) => box.page))].map((page) => {
    const sheet = element("div.sheet.blank");
    for (const { label, bbox, role } of boxes.filter((box) => box.page === page)) {
      sheet.append(Object.assign(boxNode(`div.box.${role}`, bbox, label), { title: `${label} (${role})` }));
    }
    return element("figure", sheet, element("figcaption.quiet", `Page ${page}: output solid, expected dashed`));
  });
}
