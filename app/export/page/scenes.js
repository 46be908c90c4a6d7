// What the file holds. A scene has moments: one for each line of its slide, then one for each step.

const byId = id => document.getElementById(id);

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), letter => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const data = await unpacked(byId("data").textContent);
const phrase = (name, values) => data.phrases[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);

const scenes = data.scenes.map((scene, number) => {
  const section = document.querySelectorAll("#text section")[number];
  const screens = [...section.querySelector(".slide").children];
  const lines = [...section.querySelectorAll(".slide [data-click]")], lastClick = Number(lines.at(-1)?.dataset.click ?? 0);
  const moments = Array.from({ length: lastClick }, (_, clicks) => ({ clicks, index: 0 }));
  moments.push(...scene.steps.map((_, index) => ({ clicks: lastClick, index })));
  for (const moment of moments) {
    moment.step = scene.steps[moment.index];
    moment.isStop = scene.stops.some(([clicks, step]) => clicks === moment.clicks && step === moment.step);
  }
  return {
    ...scene, number, moments, screens, lines, lastClick,
    title: section.querySelector("h2"),
    notes: section.querySelector(".notes"),
    sentences: [...section.querySelectorAll("li")].map(item => [...item.querySelectorAll(":scope > p")]),
  };
});
const isLesson = scenes.length > 1;

// All that the screen needs to know of a moment's picture, or null for a slide alone.
function pictureOf(scene, moment, shape) {
  const layout = scene.layouts[shape] ?? scene.layouts.upright;
  if (!layout) return null;
  const plot = Object.entries(layout.plots).findLast(([step]) => step <= moment.step)?.[1];
  const drawing = isPlaying && layout.quickDrawings[moment.step] || layout.drawings[moment.index];
  return { ...layout, plot, svg: drawingAsSvg(drawing) };
}
