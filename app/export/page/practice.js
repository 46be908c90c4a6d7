// A round of the scene's practice questions, with its count and its score.

const practice = { isOn: false };

const practiceQuestions = () => Object.values(scene.practice);
const nextPractice = (from = at + 1) =>
  scene.moments.findIndex((moment, place) => place >= from && practiceQuestions().includes(questionsAt(moment)[0]));

// Out of all the questions, so one that was skipped is not right.
function practiceScore() {
  if (!practice.isOn) return "";
  const all = practiceQuestions();
  return `${phrase("score")} ${all.filter(asked => asked.wasRight).length} / ${all.length}`;
}

function showPractice(asked) {
  const all = practiceQuestions(), number = all.indexOf(asked) + 1;
  const isBetween = practice.isOn && !asked, hasEnded = isBetween && nextPractice() < 0;
  byId("practice").setAttribute("aria-pressed", practice.isOn);
  byId("count").textContent = hasEnded ? phrase("ended") : phrase("count", { i: number, n: all.length });
  byId("count").hidden = !hasEnded && !number;
  byId("next-question").hidden = !isBetween;
  byId("next-question").textContent = phrase(hasEnded ? "again" : "next_question");
}

// The focus leaves the button that was pressed, so that Enter starts choosing.
function askNext(moment) {
  go(scene, moment);
  byId("question").focus();
}

function startPractice() {
  practice.isOn = true;
  quiz.asked = null;
  for (const asked of practiceQuestions()) delete asked.wasRight;
  askNext(nextPractice(0));
}

function stopPractice() {
  practice.isOn = false;
  go(scene, at);
}
