// A scene has moments: one for each line of its slide, then one for each step.
// A source supplies the scenes: file.js in an exported file, and app/live/page in the live page. It defines
//   data                              with `phrases` and `units`
//   withScene(number, action)         calls `action` with that scene, once it is there
//   pictureOf(scene, moment, shape)   all that the screen needs to know of a picture, or null for a slide alone
//   isBehind()                        whether the moment's picture has yet to come

const byId = id => document.getElementById(id);
const phrase = (name, values) => data.phrases[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);

const scenes = [];
const isLesson = () => scenes.length > 1;

// scenes.py writes both `facts` and `section`. A moment's `index` is its place among the steps that they hold.
function sceneFrom(facts, section, number, hasPicture) {
  const screens = [...section.querySelector(".slide").children];
  const lines = [...section.querySelectorAll(".slide [data-click]")], lastClick = Number(lines.at(-1)?.dataset.click ?? 0);
  const moments = Array.from({ length: lastClick }, (_, clicks) => ({ clicks, index: 0 }));
  moments.push(...facts.steps.map((_, index) => ({ clicks: lastClick, index })));
  for (const moment of moments) {
    moment.step = facts.steps[moment.index];
    moment.isStop = facts.stops.some(([clicks, step]) => clicks === moment.clicks && step === moment.step);
  }
  return {
    ...facts, number, hasPicture, moments, screens, lines, lastClick,
    title: section.querySelector("h2"),
    notes: section.querySelector(".notes"),
    sentences: [...section.querySelectorAll("li")].map(item => [...item.querySelectorAll(":scope > p")]),
  };
}
