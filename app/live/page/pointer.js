// Mouse, finger and pen on the plot.

// In pixels of the screen: how far from a point a press may fall, how much nearer a labeled point counts, since it is
// drawn larger, and how far a tap may slide.
const HANDS = { mouse: { reach: 12, favor: 4, slip: 3 }, touch: { reach: 24, favor: 10, slip: 8 } };
const PLACING_GAP = 16, SWEEP_REACH = 10, EDGE = 6;

const handles = byId("picture").appendChild(document.createElementNS("http://www.w3.org/2000/svg", "g"));
handles.id = "handles";

// The press that is going on: { id, tool, hand, pressed, plot, start, last, point, from, hasMoved, hasEdited }.
let gesture = null;

const zoom = () => byId("picture").getScreenCTM().a * data.units;
const between = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function pixelOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(byId("picture").getScreenCTM().inverse());
  return [x / data.units, y / data.units];
}

// Within the plot, and to a fraction of a pixel, which keeps links short.
function toData(view, [x, y]) {
  const within = (offset, length) => Math.max(EDGE - length / 2, Math.min(offset - length / 2, length / 2 - EDGE));
  const rounded = (value, unit) => {
    const grain = 10 ** Math.floor(Math.log10(unit / 2));
    return Number((Math.round(value / grain) * grain).toPrecision(15));
  };
  return [
    rounded(view.x + within(x - view.left, view.width) * view.unitX, view.unitX),
    rounded(view.y - within(y - view.top, view.height) * view.unitY, view.unitY),
  ];
}

const plotAt = pixel => picture.views.findIndex(view => holds(view, pixel, 8));

function pointAt(view, pixel, { reach, favor }) {
  const { facts } = workNow(), scale = zoom();
  if (!view || !facts) return undefined;
  const cost = ([number, ...place]) => between(place, pixel) * scale - favor * (facts.labels[number] >= 0);
  return cheapest(cost, reach, pointsIn(view, facts.points))?.[0];
}

// Rings stand for what the picture does not show yet.
function showHandles() {
  const { marks, facts } = workNow(), held = draft?.[0] === "move" ? draft.slice(2) : facts?.points[gesture?.point];
  const rings = [...marks.map(place => [place, "mark", 9]), [held, "held", gesture?.hand === HANDS.touch ? 30 : 14]];
  if (!held) rings.push([cursorPlace(), "cursor", 14]);
  handles.innerHTML = (picture?.views ?? []).flatMap(view => rings.map(([place, kind, radius]) => {
    return place ? ring([null, ...toPixels(view, place).map(length => length * data.units)], kind, radius) : "";
  })).join("");
}

function useTool(tool, point, place, joins) {
  if (tool === "place") commit(["place", ...place, labelOf.place], joins);
  else if (point === undefined || tool === "label" && workNow().facts.labels[point] === labelOf.label) return false;
  else commit(tool === "erase" ? ["erase", point] : ["label", point, labelOf.label], joins);
  return true;
}

function stroke(pixel, hand) {
  const view = picture.views[gesture.plot];
  gesture.last = pixel;
  if (!view || !holds(view, pixel, 8)) return;
  const { tool, hasEdited } = gesture;
  if (useTool(tool, pointAt(view, pixel, hand), toData(view, pixel), hasEdited) && gesture) gesture.hasEdited = true;
}

// A legend that gains a row pushes the plot down. During a press, pictures are shifted so that the plot stands still.
function steadied(next) {
  const was = gesture?.pressed.views[gesture.plot], now = was && next.views[gesture.plot];
  if (!now) return next;
  const [wider, taller] = [now.unitX / was.unitX, now.unitY / was.unitY], [x, y] = toPixels(was, [now.x, now.y]);
  const [right, down] = [x - wider * (now.left + now.width / 2), y - taller * (now.top + now.height / 2)];
  const views = next.views.map(view => ({
    ...view, left: wider * view.left + right, top: taller * view.top + down,
    width: wider * view.width, height: taller * view.height, unitX: view.unitX / wider, unitY: view.unitY / taller,
  }));
  const isStill = [wider - 1, taller - 1, right, down].every(change => Math.abs(change) < 1e-6);
  const shift = isStill ? "" : `matrix(${[wider, 0, 0, taller, right * data.units, down * data.units]})`;
  return { ...next, views, shift, size: gesture.pressed.size, plotsHeight: gesture.pressed.plotsHeight };
}

// The sentences keep their room during a press, and give none back after it, so that the plot stays under the hand.
function holdWords() {
  if (screenShape() !== "wide") return;
  const { style } = byId("words");
  style.height = style.minHeight = `${byId("words").getBoundingClientRect().height}px`;
}

const freeWords = () => byId("words").style.minHeight = "";
addEventListener("resize", freeWords);
document.addEventListener("shown", () => scene.isOwn || freeWords());

function endGesture() {
  gesture = draft = null;
  byId("words").style.height = "";
  announce("released");
}

// A key or a slow reply may turn the page in the middle of a drag, which is then dropped.
let pageAtHand = null;
document.addEventListener("shown", () => {
  const isTurned = scene.number !== pageAtHand;
  pageAtHand = scene.number;
  if (!isTurned || !gesture && !draft) return;
  endGesture();
  showMoment(false);
});

byId("picture").onpointerdown = event => {
  const tool = toolNow(), pixel = pixelOf(event), plot = tool ? plotAt(pixel) : -1;
  if (plot < 0 || event.button || !event.isPrimary) return;
  const hand = HANDS[event.pointerType] ?? HANDS.mouse, point = pointAt(picture.views[plot], pixel, hand);
  gesture = { id: event.pointerId, tool, hand, pressed: picture, plot, start: pixel, last: pixel };
  holdWords();
  byId("picture").setPointerCapture(event.pointerId);
  if (tool !== "move") return stroke(pixel, hand);
  if (point !== undefined) Object.assign(gesture, { point, from: toPixels(picture.views[plot], workNow().facts.points[point]) });
  showHandles();
};

// A finger that has taken hold of something does not scroll.
byId("picture").addEventListener("touchstart", event => {
  if (gesture && (gesture.tool !== "move" || gesture.from && scene.page.can.move)) event.preventDefault();
}, { passive: false });

byId("picture").onpointermove = event => {
  const pixel = pixelOf(event);
  if (!gesture) {
    const isOnPoint = toolNow() && pointAt(picture.views[plotAt(pixel)], pixel, HANDS.mouse) !== undefined;
    return byId("picture").classList.toggle("on-point", Boolean(isOnPoint));
  }
  const { id, tool, hand, start, last, point, from, plot } = gesture;
  if (event.pointerId !== id || !(gesture.hasMoved ||= between(start, pixel) * zoom() > hand.slip)) return;
  if (tool !== "move") {
    // At even gaps along the way, so that a quick sweep misses nothing.
    const gap = (tool === "place" ? PLACING_GAP : SWEEP_REACH / 2) / zoom(), length = between(last, pixel);
    for (let gone = gap; gone <= length && gesture; gone += gap) {
      stroke(last.map((each, axis) => each + (pixel[axis] - each) * gone / length), { reach: SWEEP_REACH, favor: 0 });
    }
  } else if (from && scene.page.can.move) {
    const place = from.map((each, axis) => each + pixel[axis] - start[axis]);
    dragTo(["move", point, ...toData(picture.views[plot] ?? picture.views[0], place)]);
  }
};

// The picture is drawn anew only when another has come, so the ring keeps up with the finger.
function dragTo(edit) {
  if (!draft || !isLate) return preview(edit);
  draft = edit;
  showHandles();
  fetchWhatIsWanted();
}

byId("picture").onpointerup = byId("picture").onpointercancel = event => {
  if (event.pointerId !== gesture?.id) return;
  const { tool, point, hasMoved } = gesture, edit = draft, isDone = event.type === "pointerup";
  endGesture();
  if (edit && isDone) commit(edit);
  else if (tool === "move" && isDone && !hasMoved && (point !== undefined || workNow().why !== undefined)) askWhy(point);
  else showMoment(false);
};

// A tool's tap is no answer to a question.
byId("frame").addEventListener("click", event => toolNow() && event.stopPropagation(), true);
