// Building elements. Text only ever enters the page through append, which never parses it.

const READING_HEIGHT = 1 / 3; // how far down a pane something is put when it is brought into sight

const byId = (id) => document.getElementById(id);
const isNarrow = () => matchMedia("(max-width: 800px)").matches;

// Returns a new element. `name` is a tag with its classes, such as "p.quiet".
// Children that are false, null or empty are left out.
function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  node.append(...children.filter(Boolean));
  return node;
}

function link(name, href, ...children) {
  return Object.assign(element(name, ...children), { href });
}

function button(name, onclick, ...children) {
  return Object.assign(element(name, ...children), { type: "button", onclick });
}

// Returns a region that scrolls. It takes the focus, or a keyboard could not scroll it.
function scroller(name, label, ...children) {
  return Object.assign(element(name, ...children), { tabIndex: 0, role: "region", ariaLabel: label });
}

function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

const STATUS_NAMES = { new: "damage", changed: "unjudged", repair: "repair", known: "known", error: "error" };
const isDamage = (note) => note.status === "new";
const badge = (text) => element(`span.badge.${text}`, text);
const statusBadge = (status) => element(`span.badge.${STATUS_NAMES[status]}`, STATUS_NAMES[status]);

// Scrolls a pane to a position. Of two that scroll together, the other stays where it is.
function placeAt(pane, top) {
  pane.scrollTop = top;
  pane.placedAt = pane.scrollTop;
}

// Scrolls `pane` until the node is in sight. scrollIntoView would move the whole page too.
function reveal(node, pane, { centre = false } = {}) {
  const box = node.getBoundingClientRect();
  const frame = pane.getBoundingClientRect();
  const isInSight = box.top >= frame.top && box.bottom <= frame.bottom;
  if (centre || !isInSight) {
    const room = Math.max(0, frame.height - box.height);
    pane.scrollTop += box.top - frame.top - room * READING_HEIGHT;
  }
  if (box.left < frame.left || box.left > frame.right - frame.width / 4) {
    pane.scrollLeft += box.left - frame.left - frame.width / 3;
  }
}
