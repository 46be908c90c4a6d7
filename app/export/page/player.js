// Which moment is shown, and how it moves on.

const SECONDS_TO_A_STOP = 2.5, LONGEST_PASSING_SECONDS = 0.35, LINE_SECONDS = 3;

let scene = null, at = 0, timer = null, speed = 1, isPlaying = false;
let destination = null;  // The stop to which a click is playing.

const lastMoment = () => scene.moments.length - 1;
const questionAt = step => scene.questions[step] ?? (practice.isOn ? scene.practice[step] : null) ?? null;

// The question that a moment asks, and the one that it answers. They wait until the whole slide shows.
function questionsAt({ clicks, step }) {
  if (clicks < scene.lastClick) return [null, null];
  const before = questionAt(step - 1);
  return dressQuestions(step, questionAt(step), before?.answer || before?.wanted ? before : null);
}

// In class, following.js knows more of a question than the page does.
let dressQuestions = (step, ...questions) => questions;

const waitsAt = moment => questionsAt(moment).some(Boolean);
const stopsAt = moment => moment.isStop || waitsAt(moment);

function show(wantedScene, wantedMoment) {
  const isNew = wantedScene !== scene, isNewPage = wantedScene.number !== scene?.number;
  scene = wantedScene;
  at = Math.max(0, Math.min(wantedMoment, lastMoment()));
  if (isNew) practice.isOn = false;
  if (isNew) enterScene(isNewPage);
  showMoment(isNew, isNewPage);
  document.dispatchEvent(new Event("shown"));
}

// `seconds` are those at speed 1.
function after(seconds, action) {
  const delay = 1000 * seconds / speed;
  timer = { action, due: performance.now() + delay, id: setTimeout(action, delay) };
}

// The rest of the step that is playing passes at the new speed.
function setSpeed(wanted) {
  const secondsLeft = timer && (timer.due - performance.now()) / 1000 * speed;
  speed = wanted;
  if (!timer) return;
  clearTimeout(timer.id);
  after(secondsLeft, timer.action);
}

function pause() {
  const wasQuick = isPlaying && scene.beats[scene.moments[at].step]?.sentences;
  clearTimeout(timer?.id);
  [timer, isPlaying, destination] = [null, false, null];
  byId("play").textContent = phrase("play");
  if (wasQuick) showMoment(false);
}

function go(wantedScene, wantedMoment) {
  pause();
  show(wantedScene, wantedMoment);
}

// Play passes over the steps that have no beat, unless a question waits there.
const nextPlayed = () => scene.moments.findIndex((moment, place) => {
  return place > at && (moment.step in scene.beats || waitsAt(moment));
});

function playFrom(wantedScene, wantedMoment) {
  isPlaying = true;
  show(wantedScene, wantedMoment);
  const moment = scene.moments[at];
  if (at === lastMoment() || waitsAt(moment)) return pause();
  byId("play").textContent = phrase("pause");
  const { seconds } = scene.beats[moment.step];
  const rest = moment.index ? seconds : Math.max(LINE_SECONDS, seconds);
  after(rest, () => isBehind() || playFrom(scene, nextPlayed()));
}

// A picture that came late still gets its time.
function catchUp() {
  if (!isPlaying) return showMoment(false);
  clearTimeout(timer.id);
  playFrom(scene, at);
}

function togglePlaying() {
  if (isPlaying) return pause();
  pause();
  if (at < lastMoment()) playFrom(scene, nextPlayed());
  else if (scenes[scene.number + 1]) withScene(scene.number + 1, next => playFrom(next, 0));
  else playFrom(scene, 0);
}

// A click plays quickly on to the next stop. A second click on the way goes there at once.
function forward() {
  if (destination !== null) return go(scene, destination);
  pause();
  const stop = scene.moments.findIndex((moment, place) => place > at && stopsAt(moment));
  if (stop < 0) return scenes[scene.number + 1] && withScene(scene.number + 1, next => go(next, 0));
  destination = stop;
  const seconds = Math.min(SECONDS_TO_A_STOP / (destination - at), LONGEST_PASSING_SECONDS);
  (function pass() {
    show(scene, at + 1);
    if (at === destination) return pause();
    after(seconds, pass);
  })();
}

function back() {
  if (at === 0 && scene.number > 0) {
    return withScene(scene.number - 1, before => go(before, before.moments.findLastIndex(moment => moment.isStop)));
  }
  go(scene, scene.moments.findLastIndex((moment, place) => place < at && stopsAt(moment)));
}
