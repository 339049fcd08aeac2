// The address after the `#`. All that is shown follows from it, so a link can be shared and Back works.

function address() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function hashOf(fields) {
  const given = Object.entries(fields).filter(([, value]) => value);
  return `#${new URLSearchParams(given)}`.replaceAll("%2F", "/").replaceAll("%3A", ":");
}

// Returns the present address with this case open, or with none.
function hashOfCase(item) {
  const extractor = hasSeveralExtractors && address().view !== "compare" ? item?.extractor : "";
  return hashOf({ ...address(), case: item?.nodeid, extractor });
}

function navigate(hash, { replace = false } = {}) {
  if (replace) history.replaceState(null, "", hash);
  else history.pushState(null, "", hash);
  draw();
}
