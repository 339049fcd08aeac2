// The keyboard.

const LINE_PIXELS = 40; // that an arrow key scrolls

function stepCase(by) {
  const next = state.listed[state.listed.indexOf(state.current) + by];
  if (next) navigate(hashOfCase(next));
}

// Goes to the next damage of the open case, or else to the next listed case that has any.
function stepDamage() {
  if (byId("case").ariaBusy === "true" || opened?.stepToDamage()) return;
  const next = state.listed.slice(state.listed.indexOf(state.current) + 1).find((item) => item.hasDamage);
  if (next) navigate(hashOfCase(next));
}

function stepCause(by) {
  const next = neighbourOf(state.topic, by);
  navigate(next ? hashOfTopic(next) : "#");
}

// Toggles a checkbox. Pass a new one, since the one in the page may still be that of the case before.
function toggle(box) {
  if (!box || box.disabled) return;
  box.checked = !box.checked;
  box.onchange();
}

function toggleCause() {
  const topic = state.topic ?? topics.get(opened?.details.findings[opened.current]?.group);
  if (topic) toggle(causeBox(topic));
}

function search() {
  if (!byId("text").checkVisibility()) navigate("#");
  byId("text").focus();
}

const KEYS = {
  j: ["Next case", () => stepCase(1)],
  k: ["Previous case", () => stepCase(-1)],
  n: ["Next finding", () => opened?.step(1)],
  p: ["Previous finding", () => opened?.step(-1)],
  d: ["Next damage, here or in a later case", stepDamage],
  "]": ["Next cause", () => stepCause(1)],
  "[": ["Previous cause", () => stepCause(-1)],
  x: ["Tick the case", () => state.current && toggle(caseBox(state.current))],
  a: ["Tick the open cause, or that of the finding", toggleCause],
  r: ["Rendered or raw", () => opened?.setRaw(!opened.isRaw)],
  v: ["Diff, old, new or side by side", () => opened?.nextLayout()],
  c: ["Copy the command", () => byId("command").textContent && copyCommand()],
  u: ["Up to all causes", () => navigate("#")],
  "/": ["Search", search],
  "?": ["These keys", () => byId("keys").showModal()],
};

// Returns how many pixels a key scrolls a pane down, or nothing if it is no such key.
function scrollStep({ key, shiftKey, target }, pane) {
  const page = pane.clientHeight - LINE_PIXELS;
  if (key === " ") return target.matches("button, input, summary") ? undefined : page * (shiftKey ? -1 : 1);
  const whole = pane.scrollHeight;
  return { ArrowDown: LINE_PIXELS, ArrowUp: -LINE_PIXELS, PageDown: page, PageUp: -page, End: whole, Home: -whole }[key];
}

// Scrolls the diff, unless the reader has put the focus on something else that uses these keys.
function scrollDiff(event) {
  const panes = [...document.querySelectorAll("#case .pane:has(.diff, .placed)")];
  const [pane] = panes.sort((first, second) => second.scrollHeight - first.scrollHeight); // of two, the shorter may not scroll
  const hasOwnUse = event.target.closest(".pane, #command, select, input[type=search]") && !event.target.closest(".finding");
  const step = pane && !hasOwnUse && !event.altKey && scrollStep(event, pane);
  if (!step) return;
  event.preventDefault();
  pane.scrollTop += step;
}

function onKey(event) {
  const isAltGraph = event.getModifierState("AltGraph"); // which many layouts need for brackets
  if (event.metaKey || (event.ctrlKey && !isAltGraph) || byId("keys").open) return;
  if (event.target === byId("text") && ["Enter", "Escape"].includes(event.key)) {
    event.preventDefault();
    byId("main").focus({ preventScroll: true });
    if (event.key === "Enter") stepCase(1);
  }
  scrollDiff(event);
  if (event.target.matches("input[type=search], select") || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  const [, act] = KEYS[event.key];
  act();
}

function setUpKeys() {
  for (const [key, [meaning]] of Object.entries(KEYS)) {
    byId("keys").querySelector("dl").append(element("dt", element("kbd", key)), element("dd", meaning));
  }
  byId("keys").querySelector("dl").append(element("dt", element("kbd", "↓"), " ", element("kbd", "↑")), element("dd", "Scroll the diff"));
  byId("show-keys").onclick = () => byId("keys").showModal();
  addEventListener("keydown", onKey);
}
