// What is shown, and how it moves on. A scene has moments: one for each line of its slide, then one for each step.

const UPRIGHT = matchMedia("(max-width: 700px), (max-width: 900px) and (orientation: portrait)");
const SECONDS_TO_A_STOP = 2.5, LONGEST_PASSING_SECONDS = 0.35, LINE_SECONDS = 3;
const SMALLEST_SLIDE_TYPE = 16;

const scenes = data.scenes.map((scene, number) => {
  const section = document.querySelectorAll("#text section")[number];
  const lines = [...section.querySelector(".slide").children], lastClick = Number(lines.at(-1)?.dataset.click ?? 0);
  const moments = Array.from({ length: lastClick }, (_, clicks) => ({ clicks, index: 0 }));
  moments.push(...scene.steps.map((_, index) => ({ clicks: lastClick, index })));
  for (const moment of moments) {
    moment.step = scene.steps[moment.index];
    moment.isStop = scene.stops.some(([clicks, step]) => clicks === moment.clicks && step === moment.step);
  }
  return {
    ...scene, number, moments, lines, lastClick,
    title: section.querySelector("h2"),
    notes: section.querySelector(".notes"),
    sentences: [...section.querySelectorAll("li")].map(item => [...item.querySelectorAll(":scope > p")]),
  };
});
const isLesson = scenes.length > 1;

let scene = null, at = 0, timer = null, isPlaying = false, isPracticing = false, showsNotes = false;
let destination = null;  // The stop to which a click is playing.

const copies = nodes => [...nodes].map(node => node.cloneNode(true));
const textOf = nodes => nodes.map(node => node.textContent).join(" ");
const lastMoment = () => scene.moments.length - 1;

function questionAt(step) {
  return scene.questions[step] ?? (isPracticing ? scene.practice[step] : null) ?? null;
}

// A question waits until the whole slide shows.
function questionsAt({ clicks, step }) {
  if (clicks < scene.lastClick) return [null, null];
  const before = questionAt(step - 1);
  return [questionAt(step), before?.answer || before?.wanted ? before : null];
}

const waitsAt = moment => questionsAt(moment).some(Boolean);
const stopsAt = moment => moment.isStop || waitsAt(moment);
const nextPractice = () =>
  scene.moments.findIndex((moment, place) => place > at && questionsAt(moment)[0]?.wanted > 0);

function score() {
  const tried = Object.values(scene.practice).filter(asked => "wasRight" in asked);
  if (!isPracticing || !tried.length) return "";
  return ` · ${verdicts.score} ${tried.filter(asked => asked.wasRight).length} / ${tried.length}`;
}

function enter(wanted) {
  scene = wanted;
  isPracticing = false;
  byId("heading").replaceChildren(...copies(scene.title.childNodes));
  byId("slide").replaceChildren(...copies(scene.lines));
  byId("notes").replaceChildren(...copies(scene.notes?.childNodes ?? []));
  const longest = scene.sentences.reduce((most, each) => textOf(each).length > textOf(most).length ? each : most, []);
  byId("longest").replaceChildren(...copies(longest));
  byId("words").hidden = !scene.showsSentences;
  byId("picture").toggleAttribute("hidden", !scene.layouts.wide);
  byId("practice").hidden = !Object.keys(scene.practice).length;
  byId("open-notes").hidden = !scene.notes;
  byId("scrubber").max = scene.moments.length;
  byId("contents").querySelectorAll("button").forEach((entry, number) => {
    entry.setAttribute("aria-current", number === scene.number);
  });
}

function draw() {
  const moment = scene.moments[at], layout = scene.layouts[UPRIGHT.matches ? "upright" : "wide"];
  const [width, height] = layout?.size ?? [960, 420];
  byId("player").classList.toggle("upright", UPRIGHT.matches);
  byId("player").style.cssText = `--least-height: ${0.9 * height}px; --shape: ${height / width}`;
  byId("picture").setAttribute("viewBox", `0 0 ${width * data.units} ${height * data.units}`);
  byId("drawing").innerHTML = layout ? drawingAsSvg(layout.drawings[moment.index]) : "";
  for (const line of byId("slide").children) line.classList.toggle("later", line.dataset.click > moment.clicks);
  byId("notes").hidden = !(showsNotes && scene.notes);
  byId("open-notes").setAttribute("aria-pressed", showsNotes);
  byId("practice").setAttribute("aria-pressed", isPracticing);
  byId("question").hidden = !isPracticing && !Object.keys(scene.questions).length;
  const [asked, answered] = questionsAt(moment);
  byId("next-question").hidden = !(isPracticing && !asked && nextPractice() >= 0);
  const points = Object.entries(layout?.points ?? {}).findLast(([step]) => step <= moment.step)?.[1] ?? [];
  showQuestion(asked, answered, points, score);
}

// In the largest type at which the whole slide fits. A phone scrolls instead.
function fitSlide() {
  const slide = byId("slide");
  let size = UPRIGHT.matches ? 17 : scene.layouts.wide ? 24 : 30;
  do slide.style.fontSize = `${size}px`;
  while (slide.scrollHeight > slide.clientHeight && --size >= SMALLEST_SLIDE_TYPE);
}

function show(wantedScene, wantedMoment) {
  const isNew = wantedScene !== scene;
  if (isNew) enter(wantedScene);
  at = Math.max(0, Math.min(wantedMoment, lastMoment()));
  const { clicks, index } = scene.moments[at], sentences = scene.sentences[index] ?? [];
  const place = scene.layouts.wide && clicks === scene.lastClick ? scene.places[index] : "";
  const places = [isLesson && `${scene.number + 1} / ${scenes.length}`, place].filter(Boolean).join(" · ");
  byId("sentence").replaceChildren(...copies(sentences));
  byId("place").textContent = places;
  byId("scrubber").value = at + 1;
  byId("picture").setAttribute("aria-label", textOf(sentences));
  draw();
  if (isNew) fitSlide();
  const newLines = index ? [] : scene.lines.filter(line => Number(line.dataset.click) === clicks);
  byId("scrubber").setAttribute("aria-valuetext", place || textOf(newLines));
  const told = [isNew && scene.title.textContent, textOf(newLines), place, place && textOf(sentences)];
  byId("told").textContent = [...told, textOf([...byId("prompt").childNodes])].filter(Boolean).join("\n");
  document.dispatchEvent(new CustomEvent("shown", { detail: { isNew } }));
}

function pause() {
  clearTimeout(timer);
  [isPlaying, destination] = [false, null];
  byId("play").textContent = byId("play").dataset.play;
}

function go(wantedScene, wantedMoment) {
  pause();
  show(wantedScene, wantedMoment);
}

function playFrom(wantedScene, wantedMoment) {
  show(wantedScene, wantedMoment);
  const moment = scene.moments[at];
  if (at === lastMoment() || waitsAt(moment)) return pause();
  isPlaying = true;
  byId("play").textContent = byId("play").dataset.pause;
  const seconds = moment.index ? scene.seconds[moment.index] : Math.max(LINE_SECONDS, scene.seconds[0] ?? 0);
  timer = setTimeout(() => playFrom(scene, at + 1), 1000 * seconds / byId("speed").value);
}

function togglePlaying() {
  if (isPlaying) return pause();
  pause();
  if (at < lastMoment()) playFrom(scene, at + 1);
  else playFrom(scenes[scene.number + 1] ?? scene, 0);
}

// A click plays quickly on to the next stop. A second click on the way goes there at once.
function forward() {
  if (destination !== null) return go(scene, destination);
  pause();
  const stop = scene.moments.findIndex((moment, place) => place > at && stopsAt(moment));
  if (stop < 0) return scenes[scene.number + 1] && show(scenes[scene.number + 1], 0);
  destination = stop;
  const seconds = Math.min(SECONDS_TO_A_STOP / (destination - at), LONGEST_PASSING_SECONDS);
  (function pass() {
    show(scene, at + 1);
    if (at === destination) return pause();
    timer = setTimeout(pass, 1000 * seconds / byId("speed").value);
  })();
}

function back() {
  const before = scenes[scene.number - 1];
  if (at === 0 && before) return go(before, before.moments.findLastIndex(moment => moment.isStop));
  go(scene, scene.moments.findLastIndex((moment, place) => place < at && stopsAt(moment)));
}

function togglePractice() {
  isPracticing = !isPracticing;
  if (!isPracticing) return go(scene, at);
  for (const asked of Object.values(scene.practice)) delete asked.wasRight;
  at = -1;
  go(scene, nextPractice());
}
