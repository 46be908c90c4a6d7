// The player's place, in the address.

const hasAddress = location.protocol !== "about:";  // A notebook's iframe has none.

function address() {
  const { clicks, step } = scene.moments[at], parts = isLesson() ? [`scene=${scene.number + 1}`] : [];
  if (clicks < scene.lastClick) parts.push(`line=${clicks + 1}`);
  else parts.push(`step=${step + 1}`);
  return `#${parts.join("&")}`;
}

const fromZero = (asked, name) => Math.max((parseInt(asked.get(name)) || 1) - 1, 0);
const sceneNumberIn = asked => Math.min(fromZero(asked, "scene"), scenes.length - 1);

// A step that the scene leaves out opens at the one before it.
function momentIn(asked, wanted) {
  if (!asked.has("step")) return Math.min(fromZero(asked, "line"), wanted.lastClick);
  return Math.max(wanted.moments.findLastIndex(each => each.step <= fromZero(asked, "step")), wanted.lastClick);
}

function keepAddress(wanted) {
  if (!hasAddress || location.hash === wanted) return;
  try {
    history.replaceState(null, "", wanted);
  } catch {
    // Safari refuses more than 100 changes in a short time. The next step tries again.
  }
}
