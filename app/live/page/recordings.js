// A page's recording holds the steps of the lesson's own run, as an exported file does.

const DWELL_SECONDS = 0.5;

let fetchesRecordings = !isNotebook;  // A kernel does one thing at a time, so a recording would hold up a drag or a cell.
let isRecording = false;

function recorded(moment) {
  const { inside, why } = workNow(), recording = scene.page.recordings[shapeFor(scene.page)];
  if (!recording?.layout || scene.isOwn || draft || moment.index < 0 || inside !== undefined || why !== undefined) return null;
  return recording;
}

function recordedPicture({ layout, asSvg }, moment) {
  const plot = plotIn(layout, moment);
  const sentences = scene.sentences[moment.index].map(each => each.innerHTML);
  const svg = asSvg(drawingIn(layout, moment));
  return { ...layout, plot, svg, sentences, place: scene.places[moment.index], views: layout.views[moment.index] };
}

// Once the student stays on a page, its recording is fetched, and then the next page.
async function fetchAhead() {
  const { page } = scene, shape = scene.hasPicture && shapeFor(page), next = pages[page.number + 1];
  const needsRecording = shape && !scene.isOwn && page.scene.steps.length > 1 && !page.recordings[shape];
  if (!fetchesRecordings || isRecording || !(needsRecording || next && !next.scene && !next.loading)) return;
  isRecording = true;
  await sleep(DWELL_SECONDS);
  if (fetchesRecordings && page === scene.page) await (needsRecording ? fetchRecording(page, shape) : fetchPage(next));
  isRecording = false;
  fetchAhead();
}

async function fetchRecording(page, shape) {
  const reply = await ask({ ask: "recording", page: page.number, edition: page.edition, shape }, 4 * PATIENCE_SECONDS);
  if (willPass(reply)) return sleep(RETRY_SECONDS);
  page.recordings[shape] = reply.refused ? {} : { layout: reply.layout, asSvg: drawerOf(reply.vectors) };
  if (page === scene.page && isLate && recorded(scene.moments[at])) catchUp();
}

// Nobody waits for it yet, so a failure is not told.
async function fetchPage(page) {
  const reply = await ask({ ask: "page", page: page.number });
  if (willPass(reply)) return sleep(RETRY_SECONDS);
  if (!page.isLoaded) takePage(page, reply);
}
