// Puts the player's moment on the screen, in the shape that fits it. page.css lays out each shape.

const SHAPES = ["wide", "low", "upright"];
// The largest and the smallest type, in pixels.
const SLIDE_TYPE = { wide: [24, 16], low: [14, 12], upright: [16, 14] };
const LONE_SLIDE_TYPE = { wide: [30, 16], low: [20, 14], upright: [20, 14] };
const WORDS_TYPE = { wide: [16, 12], low: [14, 12], upright: [16, 12] };

let showsNotes = false;
const onScreen = { box: "", shift: "", svg: "" };

const copies = nodes => [...nodes].map(node => node.cloneNode(true));
const paragraph = innerHTML => Object.assign(document.createElement("p"), { innerHTML });
const textOf = nodes => nodes.map(node => node.textContent).join(" ");

function screenShape() {
  if (innerHeight < 520 && innerWidth >= 560) return "low";
  return innerWidth <= (innerWidth < innerHeight ? 900 : 700) ? "upright" : "wide";
}

function enterScene(isNewPage) {
  const { hasPicture } = scene, hasSlide = scene.lines.length > 0;
  const longest = scene.sentences.reduce((most, each) => textOf(each).length > textOf(most).length ? each : most, []);
  byId("player").classList.toggle("only-slide", !hasPicture);
  byId("player").classList.toggle("with-slide", hasPicture && hasSlide);
  byId("heading").replaceChildren(...copies(scene.title.childNodes));
  byId("slide").replaceChildren(...copies(scene.screens));
  byId("notes").replaceChildren(...copies(scene.notes?.childNodes ?? []));
  byId("longest").replaceChildren(...copies(longest));
  if (isNewPage) byId("frame").scrollTop = 0;
  const questions = Object.values(scene.questions);
  byId("player").classList.toggle("with-choices", questions.some(question => question.choices.length));
  byId("frame").hidden = !hasPicture;
  byId("words").hidden = !hasPicture && !questions.length;
  byId("slide").hidden = !hasSlide;
  byId("practice").hidden = !practiceQuestions().length;
  byId("open-notes").hidden = !scene.notes;
  byId("contents").querySelectorAll("button").forEach((entry, number) => {
    entry.setAttribute("aria-current", number === scene.number);
  });
}

function showPicture(picture) {
  const [width, height] = picture?.size ?? [1, 1];
  const box = `--width: ${width}; --height: ${height}; --plots-height: ${picture?.plotsHeight ?? 1}`;
  const { svg = "", shift = "" } = picture ?? {};
  // Setting any of them makes the browser paint every point again, even if nothing has changed.
  if (box !== onScreen.box) {
    byId("player").style.cssText = onScreen.box = box;
    byId("picture").setAttribute("viewBox", `0 0 ${width * data.units} ${height * data.units}`);
  }
  if (shift !== onScreen.shift) byId("drawing").setAttribute("transform", onScreen.shift = shift);
  if (svg !== onScreen.svg) byId("drawing").innerHTML = onScreen.svg = svg;
  byId("sentences").hidden = !picture?.needsSentences;
}

// The largest type at which the box needs no scrolling.
function fitType(box, [size, smallest]) {
  do box.style.fontSize = `${size}px`;
  while (box.scrollHeight > box.clientHeight && --size >= smallest);
}

function fitWords() {
  fitType(byId("words"), WORDS_TYPE[screenShape()]);
}

// The type is chosen for the whole slide, and shrinks if a longer sentence takes room. The newest line is in sight.
function showSlide(clicks, fitsAnew) {
  const slide = byId("slide"), lines = [...slide.querySelectorAll("[data-click]")];
  const screen = lines.findLast(line => line.dataset.click <= clicks)?.closest(".screen");
  const isNew = fitsAnew || screen?.hidden;
  for (const each of slide.children) each.hidden = each !== screen;
  const [largest, smallest] = (scene.hasPicture ? SLIDE_TYPE : LONE_SLIDE_TYPE)[screenShape()];
  for (const line of lines) line.hidden = false;
  fitType(slide, [isNew ? largest : parseInt(slide.style.fontSize), smallest]);
  for (const line of lines) line.hidden = line.dataset.click > clicks;
  const newest = lines.find(line => Number(line.dataset.click) === clicks);
  if (newest) slide.scrollBy(0, newest.getBoundingClientRect().top - slide.getBoundingClientRect().top - 8);
}

const isAtFrameEnd = frame => frame.scrollTop + frame.clientHeight > frame.scrollHeight - 4;

// A button leads down to the panes that lie beneath the frame's edge, and back up.
function showMore() {
  const frame = byId("frame");
  byId("more").hidden = frame.scrollHeight < frame.clientHeight + 4;
  byId("more").textContent = isAtFrameEnd(frame) ? `${phrase("plot")} ↑` : `${phrase("more")} ↓`;
}

function turnFrame() {
  const frame = byId("frame");
  frame.scrollTop = isAtFrameEnd(frame) ? 0 : frame.scrollTop + 0.9 * frame.clientHeight;
  showMore();
}

function draw(picture, fitsAnew) {
  const moment = scene.moments[at], shape = screenShape();
  const [asked, answered] = questionsAt(moment);
  for (const each of SHAPES) byId("player").classList.toggle(each, each === shape);
  byId("notes").hidden = !(showsNotes && scene.notes);
  byId("open-notes").setAttribute("aria-pressed", showsNotes);
  byId("question").hidden = !practice.isOn && !Object.keys(scene.questions).length;
  if (asked?.wanted && asked !== quiz.asked) byId("frame").scrollTop = 0;
  showPicture(picture);
  document.dispatchEvent(new CustomEvent("drawn", { detail: picture }));
  showPractice(asked);
  showQuestion(asked, answered, picture?.plot ?? { points: [] });
  showSlide(moment.clicks, fitsAnew);
  showMore();
}

const refit = () => scene && showMoment(true);

// A picture may bring its own sentences and place, so that they agree with it while the next one is on its way.
function showMoment(fitsAnew, isNewPage = false) {
  const moment = scene.moments[at], { clicks, index, step } = moment, picture = pictureOf(scene, moment, screenShape());
  const quick = isPlaying && !isBehind() && scene.beats[step]?.sentences;
  const sentences = (quick || picture?.sentences)?.map(paragraph) ?? scene.sentences[index] ?? [];
  const place = picture && clicks === scene.lastClick ? picture.place ?? scene.places[index] : "";
  const places = [isLesson() && `${scene.number + 1} / ${scenes.length}`, place];
  byId("sentence").replaceChildren(...copies(sentences));
  byId("place").textContent = places.filter(Boolean).join(" · ");
  byId("scrubber").max = scene.moments.length;
  byId("scrubber").value = at + 1;
  draw(picture, fitsAnew);

  // For a screen reader.
  const newLines = index ? [] : scene.lines.filter(line => Number(line.dataset.click) === clicks);
  const told = [isNewPage && scene.title.textContent, textOf(newLines), place, place && textOf(sentences)];
  told.push(!byId("count").hidden && byId("count").textContent, textOf([...byId("prompt").childNodes]));
  told.push(choosing.isOpen && textOf([...byId("choices").children]));
  byId("picture").setAttribute("aria-label", textOf(sentences));
  byId("scrubber").setAttribute("aria-valuetext", place || textOf(newLines));
  tell(told.filter(Boolean).join("\n"));
}

// What has just been said is not said again, as after a change of size.
function tell(words) {
  if (!byId("told").textContent.endsWith(words) || !words) byId("told").textContent = words;
}
