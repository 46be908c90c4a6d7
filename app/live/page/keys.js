// The plot by keyboard. A cursor goes from point to point, or moves freely to place one.

const KEY_STEP = 8;  // In pixels.

let cursor = null;  // { point, place }, while the plot has the focus.

const cursorPlace = () => cursor && (toolNow() === "place" ? cursor.place : workNow().facts?.points[cursor.point]);
const say = words => byId("said").textContent = words;

function sayCursor() {
  const [view] = picture.views, place = draft?.slice(2) ?? cursorPlace();
  if (!view || !place) return;
  const [x, y] = toPixels(view, place), percent = share => Math.round(100 * share);
  const where = phrase("place", { x: percent((x - view.left) / view.width), y: percent(1 - (y - view.top) / view.height) });
  if (toolNow() === "place") return say(where);
  const given = scene.page.classes[workNow().facts.labels[cursor.point]];
  say(`${nameOf(cursor.point)}: ${given ? phrase("labeled_as", given) : phrase("unlabeled")}, ${where}`);
}

// The labeled points come first.
function pointsByKeyboard() {
  const { points, labels } = workNow().facts, isLabeled = ([number]) => labels[number] >= 0;
  return pointsIn(picture.views[0], points).sort((a, b) => isLabeled(b) - isLabeled(a));
}

const isPlotReady = () => workNow().facts && picture?.views.length;

function startCursor() {
  if (document.activeElement !== byId("keys") || !isPlotReady()) return;
  const [{ x, y }] = picture.views;
  cursor ??= { point: workNow().why, place: [x, y] };
  if (!workNow().facts.points[cursor.point]) cursor.point = pointsByKeyboard()[0]?.[0];
}

function finishMove() {
  const edit = !gesture && draft;
  if (!edit) return;
  endGesture();
  commit(edit);
}

function pressArrow(direction, movesPoint) {
  const [view] = picture.views, points = pointsByKeyboard(), here = points.find(([number]) => number === cursor.point);
  const beside = place => toData(view, toPixels(view, place).map((each, axis) => each + KEY_STEP * direction[axis]));
  if (toolNow() === "place") cursor.place = beside(cursor.place);
  else if (here && movesPoint) dragTo(["move", cursor.point, ...beside(draft?.slice(2) ?? cursorPlace())]);
  else cursor.point = (here ? neighbor(direction, false, { points, cursor: here }) : points[0])?.[0];
}

function pressEnter() {
  const tool = toolNow(), place = cursorPlace();
  if (tool === "move") return askWhy(cursor.point);
  useTool(tool, cursor.point, place, false);
  if (tool !== "erase" || !place) return;
  const pixel = toPixels(picture.views[0], place);
  cursor.point = cheapest(([, ...other]) => between(other, pixel), Infinity, pointsByKeyboard())?.[0];
}

byId("keys").onkeydown = event => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const { key } = event, turn = { PageDown: 1, PageUp: -1 }[key], presses = key === "Enter" || key === " ";
  if (key === "Escape" && byId("panel").hidden) return byId("keys").blur();
  if (!(key in DIRECTIONS || turn || presses)) return;
  event.preventDefault();
  event.stopPropagation();
  startCursor();
  if (!cursor || !isPlotReady()) return;
  const movesPoint = key in DIRECTIONS && event.shiftKey && toolNow() === "move" && scene.page.can.move;
  if (!movesPoint) finishMove();
  if (key in DIRECTIONS) pressArrow(DIRECTIONS[key], movesPoint);
  if (presses) pressEnter();
  if (turn) {
    const points = pointsByKeyboard();
    cursor.point = points.at((points.findIndex(([number]) => number === cursor.point) + turn) % points.length)?.[0];
  }
  showHandles();
  if (!presses || toolNow() !== "move") sayCursor();
};

// All the presses of one hold of Shift are one move.
byId("keys").onkeyup = event => event.shiftKey || finishMove();

byId("keys").onfocus = () => {
  showTools();
  sayCursor();
};

byId("keys").onblur = () => {
  finishMove();
  cursor = null;
  showTools();
};

document.addEventListener("keydown", event => {
  if (!scene || document.querySelector("dialog[open]") || event.target.matches("input[type=text]")) return;
  if (event.key === "Escape" && draft) {
    endGesture();
    showMoment(false);
  } else if (event.key === "Escape") {
    closePanel();
  } else if ((event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "z") {
    event.preventDefault();
    undo();
  }
});

// In the form and the lists, the keys are the controls' own.
for (const id of ["panel", "inside"]) {
  byId(id).addEventListener("keydown", event => event.key in KEYS && event.target.closest("#form, select") && event.stopPropagation());
}
