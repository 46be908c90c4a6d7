// The phone in class: it follows the lecturer until the student wanders off, and sends the student's answer.

const POLL_SECONDS = 26;  // The server ends a quiet poll sooner.

// `lecture` is the server's latest word: { serial, lesson, language, page, clicks, step, question, chosen }. A question
// is { key, step, wanted, hasChoices, right }, and is open while `right` is null.
let lecture = null, takenLesson = null, isFollowing = true, isLeading = false, isOver = false, fault = "";
let stopPoll = () => {};
let vote = { key: null, chosen: [], isSent: true }, isSending = false;

const standing = element("span", { id: "standing", role: "status" });
const wayBack = element("button", { id: "way-back", textContent: phrase("way_back") });
const votedRings = byId("rings").cloneNode();
votedRings.id = "voted";
byId("rings").before(votedRings);
byId("class").append(standing, wayBack);

// Following.

function setFollowing(wanted) {
  isFollowing = wanted;
  fetchesRecordings = !wanted;  // A whole class shares one Wi-Fi.
  showClass();
}

// One move at a time, and always to the latest place.
async function lead() {
  if (isLeading || !lecture) return;
  isLeading = true;
  for (let reached = null; reached !== lecture && !document.hidden && !isOver;) {
    reached = lecture;
    const lesson = reached.lesson === takenLesson ? null : await insist({ ask: "lesson" }, () => !isOver);
    if (lesson?.pages) takenLesson = reached.lesson;
    if (lesson?.pages && isFollowing) takeLesson(lesson);
    else if (lesson) await refresh(lesson);
    if (isFollowing) await goTo({ page: lecture.page, clicks: lecture.clicks ?? Infinity, step: lecture.step });
    else if (scene && scene.page !== pages[scene.number]) await refresh();
    else if (scene && !gesture) showMoment(false);
  }
  isLeading = false;
}

// No edit can be run any more, so the tools go.
function endClass() {
  [isOver, lecture] = [true, null];
  if (!scene) return;
  endGesture();
  for (const page of [scene.page, ...pages]) page.can = {};
  showTools();
}

function hear(news) {
  if (news.isOver) return endClass();
  if (news.language !== document.documentElement.lang) return location.reload();
  lecture = news;
  takeVote(news);
  lead();
}

async function keepPolling() {
  for (let seconds = 0.5, seen; !isOver;) {
    const stopper = new AbortController(), deadline = setTimeout(() => stopper.abort(), 1000 * POLL_SECONDS);
    stopPoll = () => stopper.abort("woken");
    const news = await askServer({ ask: "follow", seen }, stopper.signal).catch(() => ({ refused: phrase("offline") }));
    clearTimeout(deadline);
    seen = news.serial;
    if (stopper.signal.reason === "woken") continue;
    fault = news.refused ?? "";
    if (!fault) hear(news);
    showClass();
    seconds = fault ? Math.min(2 * seconds, LONGEST_RETRY_SECONDS) : 0.5;
    if (fault) await sleep(seconds * (0.5 + Math.random()));
  }
}

// After sleep or on another access point, the waiting poll may be dead without knowing it.
addEventListener("online", () => stopPoll());
document.addEventListener("visibilitychange", () => document.hidden || stopPoll());

document.addEventListener("wandered", () => setFollowing(false));
wayBack.onclick = () => {
  setFollowing(true);
  lecture &&= { ...lecture };  // So that a move under way is not taken for the last.
  lead();
};

// A classmate's link, or the student's own changes, open as they are. Any other start follows the lecturer.
function joinClass() {
  const isSentLink = location.hash && performance.getEntriesByType("navigation")[0]?.type === "navigate";
  setFollowing(!isSentLink && !location.hash.includes("edits="));
  if (!isFollowing) openAddress();
  keepPolling();
}

// Answering.

const voteName = key => location.pathname + key;

// The server knows what counts. Only an answer that has not reached it is kept here.
function takeVote({ question, chosen }) {
  if (!question) return;
  const unsent = stored("vote"), isUnsent = unsent?.name === voteName(question.key) && Array.isArray(unsent.chosen);
  if (question.right) vote = { key: question.key, chosen, isSent: true, isLate: isUnsent && !chosen.length };
  else if (question.key !== vote.key || isUnsent) vote = { key: question.key, chosen: isUnsent ? unsent.chosen : chosen, isSent: !isUnsent };
  sendVote();
}

function castVote(chosen) {
  vote = { key: vote.key, chosen, isSent: false };
  store("vote", { name: voteName(vote.key), chosen });
  showClass();
  sendVote();
}

// One at a time, so that the last tap arrives last.
async function sendVote() {
  if (isSending || vote.isSent) return;
  isSending = true;
  for (let sent = null; sent !== vote && !vote.isSent && !isOver;) {
    sent = vote;
    const reply = await ask({ ask: "answer", question: sent.key, chosen: sent.chosen }, 2 * LONGEST_RETRY_SECONDS);
    if (willPass(reply)) sent = await sleep(0.5 + Math.random());
    else if (sent === vote && !reply.refused) store("vote", null);
    if (sent === vote) vote.isSent = !reply.refused;
  }
  isSending = false;
  showClass();
}

// A tap on a chosen point takes it back, and one too many takes the place of the oldest.
function votePoint(number) {
  const others = vote.chosen.filter(other => other !== number);
  castVote(others.length < vote.chosen.length ? others : [...others, number].slice(-lecture.question.wanted));
}

// The page's own copy of the question that the class is at, if the student has that page.
function classQuestion() {
  const { page, question } = lecture ?? {};
  return question && scene?.number === page && !scene.isOwn && scene.questions[question.step] || null;
}

// The page does not know what is right before the lecturer shows it, which may be at the question's own step.
dressQuestions = (shownStep, asked, answered) => {
  const own = classQuestion(), { wanted, hasChoices, right } = lecture?.question ?? {};
  if (asked?.onChoose && asked !== own) Object.assign(asked, { onChoose: null, wanted: asked.right.length && asked.wanted });
  if (!own) return [asked, answered];
  if (hasChoices) own.rightChoices = right ?? [];
  else Object.assign(own, { wanted, right: right ?? [], onChoose: right ? null : votePoint });
  if (right && shownStep === lecture.step) return [null, own];
  return [asked, answered];
};

function voteStanding() {
  const { wanted, hasChoices, right } = lecture.question, { chosen, isSent, isLate } = vote;
  const missing = wanted - chosen.length;
  if (!wanted) return [];
  if (right && missing) return [phrase(isLate ? "too_late" : "no_answer")];
  if (right?.length) return chosen.every(each => right.includes(each)) ? [phrase("you_right"), "right"] : [phrase("you_wrong"), "wrong"];
  if (right) return [];
  if (!missing) return isSent ? [phrase("answer_in"), "right"] : [phrase("sending")];
  return [hasChoices ? phrase("tap_choice") : phrase("tap_points", { i: chosen.length, n: wanted }), "asking"];
}

function wanderersStanding() {
  const question = lecture?.question;
  if (question?.wanted && !question.right) return [phrase("question_open"), "asking"];
  return scene?.page.isCut && at === lastMoment() ? [phrase("held_back")] : [];
}

function showVote(isInSight) {
  const question = lecture?.question, chosen = isInSight ? vote.chosen : [];
  choosing.onPick = isInSight && question.hasChoices && !question.right ? number => castVote([number]) : null;
  if (isInSight && question.hasChoices) showPick(chosen[0] ?? null);
  votedRings.innerHTML = quiz.points.filter(([number]) => chosen.includes(number) && !question.hasChoices)
    .map(point => ring(point, question.right?.includes(point[0]) === false ? "wrong" : "chosen", 17)).join("");
}

function showClass() {
  const own = classQuestion(), isInSight = Boolean(own) && (own === quiz.asked || own === quiz.answered);
  const [words, tone] = isOver ? [phrase("class_over")] : fault ? [fault, "wrong"]
    : isInSight ? voteStanding() : isFollowing ? [] : wanderersStanding();
  const said = words ?? (isFollowing ? phrase("following") : "");
  if (standing.textContent !== said) standing.textContent = said;
  byId("class").className = tone ?? "";
  byId("class").hidden = false;
  byId("player").classList.add("in-class");
  if (!scene && (fault || isOver)) byId("waiting").textContent = said;
  wayBack.hidden = isFollowing || isOver;
  if (scene) showVote(isInSight);
}

// The question is put on the screen just after its picture.
document.addEventListener("drawn", () => queueMicrotask(showClass));
