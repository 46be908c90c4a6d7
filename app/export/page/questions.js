// Questions and their answers. One that asks for points is answered by pointing or by keyboard.

// In pixels of the screen: how far from a point a tap may fall, and how far it may miss what it was aimed at.
const REACH = 28, SLIP = matchMedia("(pointer: coarse)").matches ? 8 : 2;
const MOST_NAMED = 8;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// `asked` is the question of this step, and `answered` that of the step before. A point is [number, x, y], and `box`
// is the plot's [left, top, width, height]. `found` holds the right points of earlier tries, which stay chosen.
const quiz = { asked: null, answered: null, points: [], box: null, chosen: [], found: [], cursor: null };

const nameOf = number => `x${number + 1}`;
const namesOf = numbers => numbers.slice(0, MOST_NAMED).map(nameOf).join(", ") + (numbers[MOST_NAMED] ? " …" : "");
const isComplete = () => quiz.chosen.length === quiz.asked.wanted;
const isRight = () => isComplete() && quiz.chosen.every(number => quiz.asked.right.includes(number));

function showQuestion(asked, answered, { points, box }) {
  if (asked !== quiz.asked) Object.assign(quiz, { chosen: [], found: [], cursor: null });
  if (answered) answered.wasRight ??= false;  // Once the answer has been seen, there is no first try.
  Object.assign(quiz, { asked, answered, points, box, cursor: points.find(([number]) => number === quiz.cursor?.[0]) });
  byId("prompt").innerHTML = [answered?.answer, asked?.prompt].filter(Boolean).join("<br>");
  byId("question").classList.toggle("shown", Boolean(asked || answered || practice.isOn));
  byId("picture").classList.toggle("asking", Boolean(asked?.wanted));
  byId("chooser").hidden = !asked?.wanted;
  offerChoices(asked, answered);
  showChoice();
}

// For someone who cannot see the plot.
function described([number, x, y]) {
  const [left, top, width, height] = quiz.box, percent = share => Math.round(100 * share);
  const place = phrase("place", { x: percent((x - left) / width), y: percent(1 - (y - top) / height) });
  return `${nameOf(number)}: ${[quiz.asked.kinds?.[quiz.asked.kindOfPoint[number]], place].filter(Boolean).join(", ")}`;
}

function verdict() {
  const { asked, answered, chosen, cursor } = quiz;
  if (asked?.wanted && isRight()) return [phrase("right"), practiceScore()];
  if (asked?.wanted && isComplete()) return [phrase("wrong")];
  return [
    answered?.wanted && `${phrase("ringed")} ${namesOf(answered.right)}`,
    choiceVerdict(),
    !asked && practiceScore(),
    chosen.length && `${phrase("chosen")} ${namesOf(chosen)}`,
    cursor && `→ ${described(cursor)}`,
  ];
}

const ring = ([, x, y], kind, radius) => `<circle class="${kind}" cx="${x}" cy="${y}" r="${radius * data.units}"/>`;

// Above its point, or beneath it at the top of the plot.
function nameTag(point) {
  const [number, x, y] = point, offset = y - quiz.box[1] < 30 * data.units ? 26 : -15;
  return `${ring(point, "named", 11)}<text x="${x}" y="${y + offset * data.units}">${nameOf(number)}</text>`;
}

function showChoice() {
  const right = new Set(quiz.answered?.wanted ? quiz.answered.right : []);
  const named = [...quiz.asked?.namedInPrompt ?? [], ...quiz.answered?.namedInAnswer ?? []];
  let rings = quiz.cursor ? ring(quiz.cursor, "cursor", 17) : "";
  for (const point of quiz.points) {
    const [number] = point;
    if (named.includes(number)) rings += nameTag(point);
    if (right.has(number)) rings += ring(point, "right", 12);
    if (!quiz.chosen.includes(number)) continue;
    const isJudged = isComplete() || quiz.found.includes(number);
    rings += ring(point, !isJudged ? "chosen" : quiz.asked.right.includes(number) ? "right" : "wrong", 12);
  }
  byId("rings").innerHTML = rings;
  byId("verdict").textContent = verdict().filter(Boolean).join(" · ");
  fitWords();
}

function dropWrongPoints() {
  if (isComplete()) quiz.chosen = quiz.found = quiz.chosen.filter(number => quiz.asked.right.includes(number));
}

function choose([number]) {
  if (quiz.asked.onChoose) return quiz.asked.onChoose(number);  // In a class's vote, the page gives no verdict.
  if (isRight()) return;
  dropWrongPoints();
  if (!quiz.chosen.includes(number)) quiz.chosen = [...quiz.chosen, number];
  else if (!quiz.found.includes(number)) quiz.chosen = quiz.chosen.filter(other => other !== number);
  if (isComplete()) quiz.asked.wasRight ??= isRight();
  if (isRight()) byId("chooser").blur();
  showChoice();
}

// The point of the lowest cost, if any costs less than `most`.
function cheapest(cost, most = Infinity, points = quiz.points) {
  let best = null;
  for (const point of points) {
    if (cost(point) < most) [best, most] = [point, cost(point)];
  }
  return best;
}

byId("picture").onclick = event => {
  if (!quiz.asked?.wanted) return;
  const toPicture = byId("picture").getScreenCTM().inverse();
  const place = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
  const distance = ([, x, y]) => Math.hypot(x - place.x, y - place.y) / toPicture.a;
  const nearest = cheapest(distance, REACH);
  if (!nearest) return;
  // Among points that lie too close for the hand to tell apart, the student has the benefit of the doubt.
  const close = quiz.points.filter(point => distance(point) <= distance(nearest) + SLIP);
  const right = close.filter(([number]) => quiz.asked.right.includes(number)).sort((a, b) => distance(a) - distance(b));
  choose(right.find(([number]) => !quiz.chosen.includes(number)) ?? right[0] ?? nearest);
};

function neighbor([right, down], byNumber, { points, cursor } = quiz) {
  if (byNumber) return points.at((points.indexOf(cursor) + right + down) % points.length);
  return cheapest(([, x, y]) => {
    const [dx, dy] = [x - cursor[1], y - cursor[2]], ahead = dx * right + dy * down;
    return ahead > 0 ? ahead + 2 * Math.abs(dx * down - dy * right) : Infinity;
  }, Infinity, points) ?? cursor;
}

byId("chooser").onfocus = () => {
  const middle = axis => quiz.points.reduce((sum, point) => sum + point[axis], 0) / quiz.points.length;
  const [middleX, middleY] = [middle(1), middle(2)];
  quiz.cursor = cheapest(([, x, y]) => Math.hypot(x - middleX, y - middleY));
  showChoice();
  if (quiz.cursor) byId("verdict").textContent = `${phrase("choosing")} → ${described(quiz.cursor)}`;
  fitWords();
};

byId("chooser").onblur = () => {
  quiz.cursor = null;
  showChoice();
};

byId("chooser").onkeydown = event => {
  if (event.key === "Escape") return byId("chooser").blur();
  if (!quiz.cursor || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key in DIRECTIONS) {
    dropWrongPoints();
    quiz.cursor = neighbor(DIRECTIONS[event.key], event.shiftKey);
    showChoice();
  } else if (event.key === "Enter" || event.key === " ") {
    choose(quiz.cursor);
  } else {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
};
