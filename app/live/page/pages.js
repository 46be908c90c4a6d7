// The lesson's pages, each fetched when it is first wanted.

// One for each entry of `scenes`. A page whose version changes is replaced. Once loaded, it has the reply's entries.
const pages = [];
let turns = 0, isLed = false;

const element = (tag, entries) => Object.assign(document.createElement(tag), entries);
const parsed = innerHTML => element("div", { innerHTML }).firstElementChild;

// What happens in `action` is not the student's doing.
function quietly(action) {
  const before = isLed;
  isLed = true;
  try {
    action();
  } finally {
    isLed = before;
  }
}

function wander() {
  if (isLed) return;
  turns++;
  byId("player").classList.remove("turning");
  announce("wandered");
}

document.addEventListener("shown", wander);

function keepLetters(name, letters) {
  byId(`letters-${name}`)?.remove();
  document.body.append(element("div", { id: `letters-${name}`, innerHTML: letters }));
}

// Where a page is once others were added or removed: the nearest of those most like it.
function placeAmong(listed, { number, name, edition }) {
  const likeness = place => (listed[place].title === name) + (listed[place].edition === edition);
  const distance = place => Math.abs(place - number);
  return [...listed.keys()].sort((a, b) => likeness(b) - likeness(a) || distance(a) - distance(b))[0];
}

// The student and their work stay with their pages.
function movePages(listed) {
  const earlier = works.splice(0);
  for (const page of pages) {
    const work = earlier[page.number], number = page.movedTo = placeAmong(listed, page);
    const isKept = listed[number].title === page.name || listed[number].edition === page.edition;
    if (isKept && work && canUndo(work)) save(works[number] = Object.assign(work, { number }));
  }
}

function takeLesson(lesson) {
  if (lesson.pages.length !== pages.length) movePages(lesson.pages);
  document.title = lesson.title;
  keepLetters("lesson", lesson.letters);
  byId("contents").querySelector("h2").innerHTML = lesson.heading;
  pages.length = scenes.length = lesson.pages.length;
  lesson.pages.forEach(({ title, edition, version }, number) => {
    scenes[number] = { number, title: element("h2", { innerHTML: title }) };
    if (pages[number]?.version !== version) pages[number] = { number, name: title, edition, version, recordings: {} };
    delete pages[number].movedTo;
  });
  listContents();
}

// A page that the host refuses says why, and leads on to the others.
function refusedScene(page, why) {
  const section = parsed('<section><div class="slide"><div class="screen"><p data-click="0"></p></div></div></section>');
  section.prepend(scenes[page.number].title.cloneNode(true));
  section.querySelector("p").textContent = why;
  const facts = { steps: [0], stops: [[0, 0]], places: [""], beats: { 0: { seconds: 0 } }, questions: {}, practice: {} };
  return { ...sceneFrom(facts, section, page.number, false), page };
}

function takePage(page, reply) {
  if (pages[page.number] !== page) return;
  if (reply.refused) return Object.assign(page, { loading: null, can: {}, scene: refusedScene(page, reply.refused) });
  keepLetters(page.number, reply.letters);
  if (works[page.number]) works[page.number].facts = null;
  const loaded = { ...sceneFrom(reply.scene, parsed(reply.section), page.number, reply.shapes.length > 0), page };
  Object.assign(page, reply, { scene: loaded, isLoaded: true });
}

async function load(page) {
  if (page.isLoaded) return;
  await (page.loading ??= insist({ ask: "page", page: page.number }).then(reply => page.isLoaded || takePage(page, reply)));
}

// Only the latest turn is made. It resolves to whether this one was.
async function withPage(number, action) {
  wander();
  const turn = ++turns, wasLed = isLed;
  let page = pages[number];
  while (page && !page.isLoaded) {
    byId("player").classList.add("turning");
    await load(page);
    if (turn !== turns) return false;
    if (page === pages[number]) break;
    page = pages[number];
  }
  byId("player").classList.remove("turning");
  if (page) wasLed ? quietly(() => action(page)) : action(page);
  return Boolean(page);
}

const withScene = (number, action) => withPage(number, page => action(sceneOf(page)));

const placeNow = () => ({ page: scene.number, clicks: scene.moments[at].clicks, step: scene.moments[at].step });

// A step that is not among the recorded ones becomes a moment, until another such step is wanted.
function goWithin(wanted, { clicks = Infinity, step = 0 }) {
  if (clicks < wanted.lastClick) return go(wanted, clicks);
  if (wanted.isOwn) return go(wanted, wanted.lastClick + step);
  pause();
  const moments = wanted.moments = wanted.moments.filter(moment => moment.index >= 0);
  let place = Math.max(moments.findLastIndex(moment => moment.step <= step), wanted.lastClick);
  if (moments[place].step < step && place < moments.length - 1) {
    moments.splice(++place, 0, { clicks: wanted.lastClick, index: -1, step, isStop: false });
  }
  show(wanted, place);
}

// Shows a place of the lesson itself. The student's changes to that page wait under Undo.
function goTo(place) {
  let turned;
  quietly(() => turned = withPage(Math.min(place.page, pages.length - 1), page => {
    endGesture();
    closePanel(false);
    setAside(workOf(page));
    goWithin(page.scene, place);
  }));
  return turned;
}

// Takes the host's present lesson. If the page on the screen has changed, it is shown anew at the same place.
async function refresh(lesson) {
  lesson ??= await insist({ ask: "lesson" });
  if (lesson.refused) return notify(lesson.refused);
  takeLesson(lesson);
  while (scene && scene.page !== pages[scene.number]) {
    const shown = scene, page = pages[Math.min(scene.page.movedTo ?? scene.number, pages.length - 1)];
    await load(page);
    if (scene !== shown || pages[page.number] !== page) continue;
    const work = workOf(page);
    if (!page.can.change) endGesture();
    if (!page.can.change && setAside(work)) notify(phrase("set_aside"));
    quietly(() => goWithin(sceneOf(page), placeNow()));
  }
}
