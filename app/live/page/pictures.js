// Pictures come from the page's recording if they are in it, and else from the host: one at a time, the latest wish first.

const MOST_PICTURES = 60, STEPS_AHEAD = 2, DRAG_SECONDS = 0.25, RETRY_SECONDS = 5;
const BLANK = { size: [390, 390], plotsHeight: 390, svg: "", sentences: [], place: "", needsSentences: true, views: [] };

const pictures = new Map(), refusedKeys = new Set();
let picture = null;  // The one on the screen.
let standIn = null;  // What shows while the wanted picture is late: { number, picture }.
let isLate = false, isFetching = false, lastAskedAt = -Infinity, exactPictures = 0;

const isBehind = () => isLate;
const shapeFor = page => page.shapes.includes(screenShape()) ? screenShape() : "upright";

function wishFor(moment) {
  const { page, isOwn } = scene, work = workNow(), own = isOwn ? work.edits : [];
  return {
    ask: "picture", page: page.number, edition: isOwn ? work.edition : page.edition,
    edits: draft ? editsWith(own, draft) : own,
    step: draft || isOwn && moment === scene.moments.at(-1) ? -1 : moment.step,
    shape: shapeFor(page), inside: work.inside, why: work.why, small: !isOwn && !draft && work.why === undefined,
  };
}

const keyOf = wish => scene.page.version + JSON.stringify(wish);
const wantedKey = () => scene.hasPicture && keyOf(wishFor(scene.moments[at]));

const toPixels = (view, [x, y]) => [
  view.left + view.width / 2 + (x - view.x) / view.unitX,
  view.top + view.height / 2 + (view.y - y) / view.unitY,
];
const holds = (view, [x, y], margin = 0) => Math.abs(x - view.left - view.width / 2) <= view.width / 2 + margin
  && Math.abs(y - view.top - view.height / 2) <= view.height / 2 + margin;

// The points in sight, each as [number, x, y] in pixels.
const pointsIn = (view, points) => points.map((point, number) => [number, ...toPixels(view, point)])
  .filter(([, ...pixel]) => holds(view, pixel, 1e-6));

// The lesson's own run has no warnings, as in its recording. Sentences that the picture holds are only spoken.
function pictureFrom(reply, isOwn) {
  const [view] = reply.views, inUnits = lengths => lengths.map(length => length * data.units);
  const spans = (kind, sentences) => sentences.map(sentence => `<span class="${kind}">${sentence}</span>`);
  const warnings = isOwn ? spans("warning", reply.warnings) : [];
  const [width, height] = inUnits(reply.size);
  const points = pointsIn(view, reply.points).map(([number, ...pixel]) => [number, ...inUnits(pixel)]);
  return {
    ...reply,
    svg: reply.image ? `<image width="${width}" height="${height}" href="${reply.image}"/>` : drawerOf(reply.vectors)(reply.drawing),
    plot: { box: inUnits([view.left, view.top, view.width, view.height]), points },
    sentences: [...reply.needsSentences ? reply.sentences : spans("spoken", reply.sentences), ...warnings],
    needsSentences: reply.needsSentences || warnings.length > 0,
  };
}

function pictureOf(_, moment) {
  const recording = scene.hasPicture && recorded(moment);
  const exact = recording ? recordedPicture(recording, moment) : pictures.get(wantedKey());
  isLate = scene.hasPicture && !exact;
  if (exact) [standIn, exactPictures] = [{ number: scene.number, picture: exact }, exactPictures + 1];
  queueMicrotask(fetchWhatIsWanted);
  return picture = !scene.hasPicture ? null : standIn?.number === scene.number ? steadied(standIn.picture) : BLANK;
}

function keep(key, kept) {
  pictures.delete(key);
  pictures.set(key, kept);
  if (pictures.size > MOST_PICTURES) pictures.delete(pictures.keys().next().value);
}

// A picture of the present edits shows that the host accepts them, and tells how long their run is.
function learnFrom(known) {
  const work = workNow(), { length } = known;
  if (work.facts === known) return;
  Object.assign(work, { facts: known, marks: [] }, scene.isOwn ? { accepted: stateOf(work), length } : { accepted: UNCHANGED });
  if (scene.isOwn && scene.moments.length !== scene.lastClick + Math.max(length, 1)) {
    const wasAtEnd = at === lastMoment();
    scene.moments = ownMoments(scene, length);
    at = wasAtEnd ? lastMoment() : Math.min(at, lastMoment());
    showMoment(false);
    announce("placed");
  }
  announce("learned");
}

// The moments whose pictures are needed: this one, and those that Play or the next click will show.
function momentsToFetch() {
  const here = scene.moments[at], wantsFacts = scene.page.can.change && !workNow().facts;
  const ahead = draft || !(isPlaying || scene.isOwn) ? [] : scene.moments.slice(at + 1)
    .filter(moment => !isPlaying || moment.step in scene.beats).slice(0, STEPS_AHEAD);
  return [here, ...ahead].filter(moment => !recorded(moment) || moment === here && wantsFacts);
}

async function fetchWhatIsWanted() {
  if (!scene.hasPicture) return fetchAhead();
  const known = pictures.get(wantedKey());
  if (known) keep(wantedKey(), known);
  if (known && !draft) learnFrom(known);
  if (isFetching) return;
  const wish = momentsToFetch().map(wishFor).find(each => !pictures.has(keyOf(each)) && !refusedKeys.has(keyOf(each)));
  if (!wish) return fetchAhead();
  isFetching = true;
  const rest = draft || gesture ? DRAG_SECONDS - (performance.now() - lastAskedAt) / 1000 : 0;
  await (rest > 0 ? restDuringDrag(rest) : fetchPicture(wish));
  isFetching = false;
  fetchWhatIsWanted();
}

// Letting go ends it at once.
function restDuringDrag(seconds) {
  return new Promise(wake => {
    const stopper = new AbortController(), end = () => wake(stopper.abort());
    document.addEventListener("released", end, { signal: stopper.signal });
    setTimeout(end, 1000 * seconds);
  });
}

// While this image is kept, the plot shows the same one with no blank instant.
const loaded = src => new Promise(end => {
  const image = Object.assign(new Image(), { src, onload: () => end(image), onerror: end });
});

async function fetchPicture(wish) {
  const key = keyOf(wish), wasWanted = key === wantedKey(), exactBefore = exactPictures, { page } = scene;
  lastAskedAt = performance.now();
  const reply = await insist(wish, () => key === wantedKey());
  if (!reply) return;
  if (reply.image) reply.loaded = await loaded(reply.image);
  if (reply.refused) return onRefusal(key, wish, reply);
  const arrived = pictureFrom(reply, wish.edits.length > 0);
  keep(key, arrived);
  if (key === wantedKey()) return isLate && catchUp();
  // During a drag or along the scrubber it is already old, but newer than what shows.
  if (wasWanted && isLate && exactPictures === exactBefore && page === scene.page) {
    standIn = { number: scene.number, picture: arrived };
    showMoment(false);
  }
}

function onRefusal(key, wish, { refused, status }) {
  const work = workNow(), isWanted = key === wantedKey() && !draft;
  if (status === 403 || status === 409) refresh();
  if (isWanted && wish.edits.length && (wish.why === undefined || !isSameState(work, work.accepted) || status !== 400)) {
    const outcome = takeBack(status);
    return notify(status === 409 ? phrase("other_edition") : `${refused} ${outcome}`);
  }
  if (isWanted && (wish.why !== undefined || wish.inside !== undefined)) {
    work.why = work.inside = undefined;
    showMoment(false);
    return notify(refused);
  }
  refusedKeys.add(key);
  sleep(RETRY_SECONDS).then(() => fetchWhatIsWanted(refusedKeys.delete(key)));
  if (!isWanted) return;
  pause();
  if (status !== 409) notify(refused);
}
