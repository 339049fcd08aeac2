// What the reviewer has ticked, and which cases that accepts.

const ticked = { causes: new Set(), cases: new Set(), better: false };
const STORAGE_KEY = `webbench ${run.id}`;

const acceptable = cases.filter((item) => item.needs);
const acceptableCauses = new Set(acceptable.flatMap((item) => item.needs));

const isAcceptedByCauses = (item) => item.needs.length > 0 && item.needs.every((id) => ticked.causes.has(id));
const isAcceptedAsBetter = (item) => ticked.better && item.verdict === "better";
const isAcceptedOtherwise = (item) => isAcceptedByCauses(item) || isAcceptedAsBetter(item);
const isAccepted = (item) => ticked.cases.has(item.index) || isAcceptedOtherwise(item);

// Returns a checkbox. It holds no state of its own: `show` sets it from the ticks, whenever they change.
function tickBox(label, show, change) {
  const box = Object.assign(element("input.tick"), { type: "checkbox", ariaLabel: label });
  box.showTicks = () => show(box);
  box.onchange = () => {
    change(box.checked);
    ticksChanged();
  };
  box.showTicks();
  return box;
}

function setMember(set, member, isIn) {
  if (isIn) set.add(member);
  else set.delete(member);
}

function caseBox(item) {
  if (!item.needs) return null;
  const show = (box) => {
    box.checked = isAccepted(item);
    box.disabled = isAcceptedOtherwise(item);
    box.title = box.disabled ? "Accepted by other ticks" : "";
  };
  return tickBox(`Accept ${item.name}`, show, (isOn) => setMember(ticked.cases, item.index, isOn));
}

function causeBox(topic) {
  const ids = [...topic.ids].filter((id) => acceptableCauses.has(id));
  if (!ids.length) return null;
  const show = (box) => {
    box.checked = ids.every((id) => ticked.causes.has(id));
    box.indeterminate = !box.checked && ids.some((id) => ticked.causes.has(id));
  };
  const change = (isOn) => ids.forEach((id) => setMember(ticked.causes, id, isOn));
  return tickBox(`Accept ${STATUS_NAMES[topic.status]}: ${topic.label}`, show, change);
}

function betterBox() {
  const show = (box) => (box.checked = ticked.better);
  return tickBox("Accept every better case", show, (isOn) => (ticked.better = isOn));
}

function clearTicks() {
  Object.assign(ticked, { causes: new Set(), cases: new Set(), better: false });
  ticksChanged();
}

function ticksChanged() {
  for (const box of document.querySelectorAll("input.tick")) box.showTicks();
  drawCommand();
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify([[...ticked.causes], [...ticked.cases], ticked.better]));
  } catch {
    // A sandboxed page has no storage; its ticks last until it is reloaded.
  }
}

function restoreTicks() {
  try {
    const [causes, indexes, better] = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
    Object.assign(ticked, { causes: new Set(causes), cases: new Set(indexes), better });
  } catch {
    // Nothing was stored, or nothing can be.
  }
}
