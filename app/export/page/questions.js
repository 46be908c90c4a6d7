// Questions and their answers. One that asks for points is answered by pointing or by keyboard.

const REACH = 28;  // How far from a point a tap may fall, in pixels of the screen.
const MOST_NAMED = 8;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const verdicts = byId("verdict").dataset;

// `asked` is the question of this step, and `answered` that of the step before. A point is [number, x, y].
const quiz = { asked: null, answered: null, points: [], chosen: [], cursor: null, score: () => "" };

const nameOf = number => `x${number + 1}`;
const namesOf = numbers => numbers.slice(0, MOST_NAMED).map(nameOf).join(", ") + (numbers[MOST_NAMED] ? " …" : "");
const isComplete = () => quiz.chosen.length === quiz.asked.wanted;
const isRight = () => isComplete() && quiz.chosen.every(number => quiz.asked.right.includes(number));

function showQuestion(asked, answered, points, score) {
  if (asked !== quiz.asked) Object.assign(quiz, { chosen: [], cursor: null });
  Object.assign(quiz, { asked, answered, points, score });
  byId("prompt").innerHTML = [answered?.answer, asked?.prompt].filter(Boolean).join("<br>");
  byId("question").classList.toggle("shown", Boolean(asked || answered));
  byId("picture").classList.toggle("asking", Boolean(asked?.wanted));
  byId("chooser").hidden = !asked?.wanted;
  showChoice();
}

function verdict() {
  const { asked, answered, chosen, cursor } = quiz;
  if (asked?.wanted && isRight()) return `${verdicts.right} ${quiz.score()}`;
  if (asked?.wanted && isComplete()) return verdicts.wrong;
  const said = [];
  if (answered?.wanted) said.push(verdicts.ringed, namesOf(answered.right), quiz.score());
  if (chosen.length) said.push(verdicts.chosen, namesOf(chosen));
  if (cursor) said.push("→", nameOf(cursor[0]));
  return said.join(" ");
}

function showChoice() {
  const ring = ([, x, y], kind, radius) => `<circle class="${kind}" cx="${x}" cy="${y}" r="${radius * data.units}"/>`;
  const right = new Set(quiz.answered?.right);
  let rings = quiz.cursor ? ring(quiz.cursor, "cursor", 17) : "";
  for (const point of quiz.points) {
    if (right.has(point[0])) rings += ring(point, "right", 12);
    if (!quiz.chosen.includes(point[0])) continue;
    rings += ring(point, !isComplete() ? "chosen" : quiz.asked.right.includes(point[0]) ? "right" : "wrong", 12);
  }
  byId("rings").innerHTML = rings;
  byId("verdict").textContent = verdict().trim();
}

function choose([number]) {
  if (isComplete()) quiz.chosen = [];
  quiz.chosen = quiz.chosen.includes(number) ? quiz.chosen.filter(other => other !== number) : [...quiz.chosen, number];
  if (isComplete()) quiz.asked.wasRight ??= isRight();
  if (isRight()) byId("chooser").blur();
  showChoice();
}

// The point of the lowest cost, if any costs less than `most`.
function cheapest(cost, most = Infinity) {
  let best = null;
  for (const point of quiz.points) {
    if (cost(point) < most) [best, most] = [point, cost(point)];
  }
  return best;
}

byId("picture").onclick = event => {
  if (!quiz.asked?.wanted) return;
  const toPicture = byId("picture").getScreenCTM().inverse();
  const place = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
  const nearest = cheapest(([, x, y]) => Math.hypot(x - place.x, y - place.y), REACH * toPicture.a);
  if (nearest) choose(nearest);
};

function neighbor([right, down], byNumber) {
  const { points, cursor } = quiz;
  if (byNumber) return points.at((points.indexOf(cursor) + right + down) % points.length);
  return cheapest(([, x, y]) => {
    const [dx, dy] = [x - cursor[1], y - cursor[2]], ahead = dx * right + dy * down;
    return ahead > 0 ? ahead + 2 * Math.abs(dx * down - dy * right) : Infinity;
  }) ?? cursor;
}

byId("chooser").onfocus = () => {
  const middle = axis => quiz.points.reduce((sum, point) => sum + point[axis], 0) / quiz.points.length;
  const [middleX, middleY] = [middle(1), middle(2)];
  quiz.cursor = cheapest(([, x, y]) => Math.hypot(x - middleX, y - middleY));
  showChoice();
  byId("verdict").textContent = verdicts.choosing;
};

byId("chooser").onblur = () => {
  quiz.cursor = null;
  showChoice();
};

byId("chooser").onkeydown = event => {
  if (event.key === "Escape") return byId("chooser").blur();
  if (!quiz.cursor || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key in DIRECTIONS) {
    if (isComplete()) quiz.chosen = [];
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
