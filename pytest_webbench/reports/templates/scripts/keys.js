// The keyboard.

function stepCase(by) {
  const next = state.listed[state.listed.indexOf(state.current) + by];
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
  "]": ["Next cause", () => stepCause(1)],
  "[": ["Previous cause", () => stepCause(-1)],
  x: ["Tick the case", () => state.current && toggle(caseBox(state.current))],
  a: ["Tick the open cause, or that of the finding", toggleCause],
  r: ["Rendered or raw", () => opened?.setRaw(!opened.isRaw)],
  c: ["Copy the command", () => byId("command").textContent && copyCommand()],
  u: ["Up to all causes", () => navigate("#")],
  "/": ["Search", search],
  "?": ["These keys", () => byId("keys").showModal()],
};

function onKey(event) {
  const isAltGraph = event.getModifierState("AltGraph"); // which many layouts need for brackets
  if (event.metaKey || (event.ctrlKey && !isAltGraph) || byId("keys").open) return;
  if (event.target === byId("text") && ["Enter", "Escape"].includes(event.key)) {
    event.preventDefault();
    byId("main").focus({ preventScroll: true });
    if (event.key === "Enter") stepCase(1);
  }
  if (event.target.matches("input[type=search], select") || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  const [, act] = KEYS[event.key];
  act();
}

function setUpKeys() {
  for (const [key, [meaning]] of Object.entries(KEYS)) {
    byId("keys").querySelector("dl").append(element("dt", element("kbd", key)), element("dd", meaning));
  }
  byId("show-keys").onclick = () => byId("keys").showModal();
  addEventListener("keydown", onKey);
}
