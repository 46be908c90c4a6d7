// A student's work on each page: their edits, and what they look at. The host alone knows what edits do to a run.

const MOST_UNDOS = 200, MOST_STORED_PAGES = 40;

// A state is { edition, edits, isByHand }; one from a link or from storage is not by hand.
// `accepted` is the last state for which a picture came, and `earlier` holds those for Undo.
// `facts` are the points, labels and setup of the present state, `marks` the places of edits that no picture shows yet,
// and `left` the place in the lesson's scene at which the first edit was made.
const works = [];
let draft = null;  // The edit that a drag would make if it ended now.

const stateOf = ({ edition, edits, isByHand }) => ({ edition, edits, isByHand });
const isEdits = edits => Array.isArray(edits) && edits.every(Array.isArray);
const isSameState = (a, b) => JSON.stringify(a.edits) === JSON.stringify(b.edits) && (!a.edits.length || a.edition === b.edition);
const UNCHANGED = { edits: [] };
const storedWorks = () => [stored("works")].flat().filter(each => isEdits(each?.edits) && isEdits(each.earlier));

function workOf({ number, edition }) {
  if (works[number]) return works[number];
  const { edits = [], earlier } = storedWorks().find(each => each.number === number && each.edition === edition) ?? {};
  return works[number] = {
    number, edition, edits, accepted: UNCHANGED, earlier: earlier?.length ? [{ edition, edits: earlier }] : [],
    facts: null, marks: [], length: 0, left: null, inside: undefined, why: undefined,
  };
}

const workNow = () => workOf(scene.page);

// Changes that were set aside are kept too.
function save({ number, edition, edits, earlier }) {
  if (isNotebook) return isLed || parent.postMessage({ edits }, "*");
  const aside = edits.length ? null : earlier.at(-1);
  const kept = { number, edition: aside?.edition ?? edition, edits, earlier: aside?.edits ?? [] };
  const others = storedWorks().filter(each => each.number !== number || each.edition !== kept.edition);
  store("works", [kept, ...others].slice(0, MOST_STORED_PAGES));
}

function setState(work, state, isUndoable = true) {
  if (isUndoable) work.earlier = [...work.earlier.slice(1 - MOST_UNDOS), stateOf(work)];
  Object.assign(work, stateOf(state), { edition: state.edition ?? work.edition, facts: null, marks: [] });
  save(work);
}

// Returns whether there were edits.
function setAside(work) {
  const hadEdits = work.edits.length > 0;
  if (work.inside !== undefined) work.facts = null;
  work.why = work.inside = undefined;
  if (hadEdits) setState(work, UNCHANGED);
  return hadEdits;
}

// A changed scene shows the end of its run.
function showWork() {
  const work = workNow();
  if (!scene.isOwn) work.left = placeNow();
  goWithin(sceneOf(scene.page), !work.edits.length && work.left || { step: Infinity });
}

// So that the next tap finds the right point before the picture has come.
function factsAfter(facts, [kind, ...values]) {
  if (!facts) return null;
  const points = [...facts.points], labels = [...facts.labels], [point] = values;
  if (kind === "move") points[point] = values.slice(1);
  if (kind === "label") labels[point] = values[1];
  if (kind === "place") [points[points.length], labels[labels.length]] = [values.slice(0, 2), values[2]];
  if (kind === "erase") for (const list of [points, labels]) list.splice(point, 1);
  return { ...facts, points, labels, isForeseen: true };
}

// A second move of the same point, or a second value for the same parameter, takes the place of the first.
function editsWith(edits, edit) {
  const [kind, target] = edits.at(-1) ?? [];
  const replaces = kind === edit[0] && target === edit[1] && (kind === "move" || kind === "set");
  return [...replaces ? edits.slice(0, -1) : edits, edit];
}

// `joins` makes it one step of Undo with the edit before, as in a sweep.
function commit(edit, joins = false) {
  const work = workNow(), { facts, marks } = work, [kind, point] = edit;
  const place = { move: edit.slice(2), place: edit.slice(1, 3) }[kind] ?? facts?.points[point];
  draft = null;
  refusedKeys.clear();  // A refusal during the drag was not told.
  notify("");
  const { edition } = work.edits.length ? work : scene.page;
  setState(work, { edition, edits: editsWith(work.edits, edit), isByHand: true }, !joins);
  Object.assign(work, { facts: factsAfter(facts, edit), marks: place ? [...marks, place] : marks });
  if (kind === "erase") work.why = undefined;
  if (kind === "algorithm" && work.inside) work.inside = "";
  showWork();
}

function preview(edit) {
  draft = edit;
  pause();
  wander();
  showMoment(false);
}

// The points' numbers may differ in another state, so Why? closes.
function returnTo(state, isUndoable) {
  const work = workNow();
  endGesture();
  work.why = undefined;
  setState(work, state, isUndoable);
  showWork();
}

const canUndo = work => work.earlier.length + work.edits.length > 0;

function undo() {
  const work = workNow();
  if (!canUndo(work) || !scene.page.can.change) return;
  notify("");
  returnTo(work.earlier.pop() ?? { edits: work.edits.slice(0, -1) }, false);
}

function reset() {
  notify("");
  workNow().inside = undefined;
  returnTo(UNCHANGED, true);
}

// Only the last change is taken back, since those before it may be good. Returns what to tell the student.
function takeBack(status) {
  const work = workNow(), isNew = !isSameState(work, work.accepted) && status !== 403 && status !== 409;
  if (isNew && work.isByHand && work.earlier.length) {
    returnTo(work.earlier.pop(), false);
    return phrase("taken_back");
  }
  // These are from a link, or were good before. Undo can have them unless they will never be.
  const mayPass = status === 403 || status === 422 || status === 500;
  if (status === 409) work.earlier = work.earlier.filter(state => state.edition !== work.edition);
  Object.assign(work, { accepted: UNCHANGED, inside: undefined });
  returnTo(UNCHANGED, mayPass);
  return phrase(mayPass ? "set_aside" : "lessons_scene");
}
