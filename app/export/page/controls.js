// Buttons, keys and the address.

const hasAddress = location.protocol !== "about:";  // A notebook's iframe has none.

function address() {
  const { clicks, step } = scene.moments[at], parts = isLesson ? [`scene=${scene.number + 1}`] : [];
  if (clicks < scene.lastClick) parts.push(`line=${clicks + 1}`);
  else parts.push(`step=${step + 1}`);
  return `#${parts.join("&")}`;
}

// A step that the page leaves out opens at the one before it.
function openAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const fromZero = name => Math.max((parseInt(asked.get(name)) || 1) - 1, 0);
  const wanted = scenes[Math.min(fromZero("scene"), scenes.length - 1)];
  const moment = wanted.moments.findLastIndex(each => each.step <= fromZero("step"));
  go(wanted, asked.has("step") ? Math.max(moment, wanted.lastClick) : Math.min(fromZero("line"), wanted.lastClick));
}

function keepAddress() {
  if (!hasAddress || location.hash === address()) return;
  try {
    history.replaceState(null, "", address());
  } catch {
    // Safari refuses more than 100 changes in a short time. The next step tries again.
  }
}

const actions = {
  first: () => go(scene, 0),
  back,
  play: togglePlaying,
  forward,
  last: () => go(scene, Infinity),
  practice: () => practice.isOn ? stopPractice() : startPractice(),
  "next-question": () => nextPractice() < 0 ? startPractice() : askNext(nextPractice()),
  more: turnFrame,
  "open-contents": () => {
    pause();
    byId("contents").showModal();
    byId("contents").querySelector("[aria-current=true]").focus();
  },
  "open-notes": () => {
    showsNotes = !showsNotes;
    refit();
  },
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("scrubber").oninput = event => go(scene, event.target.value - 1);
byId("speed").onchange = () => setSpeed(Number(byId("speed").value));
byId("frame").onscroll = showMore;

byId("open-contents").hidden = !isLesson;
byId("contents").onclick = () => byId("contents").close();
for (const each of scenes) {
  const entry = document.createElement("button");
  entry.append(...copies(each.title.childNodes));
  entry.onclick = () => {
    if (hasAddress) history.pushState(null, "", address());  // Back returns to where the reader was.
    go(each, 0);
  };
  byId("contents").querySelector("ol").appendChild(document.createElement("li")).append(entry);
}

// Space presses a control only if Tab led there. After a click it plays and pauses, as it does everywhere else.
let isTabbing = false;
document.addEventListener("pointerdown", () => isTabbing = false);
const KEYS = { Home: "first", ArrowLeft: "back", PageUp: "back", " ": "play", ArrowRight: "forward",
  PageDown: "forward", End: "last" };
document.onkeydown = event => {
  isTabbing ||= event.key === "Tab";
  if (event.altKey || event.ctrlKey || event.metaKey || byId("contents").open) return;
  const pressesControl = isTabbing && event.target.matches("button, select");
  const direction = DIRECTIONS[event.key]?.[0];
  if (event.key === "Enter" && quiz.asked?.wanted && !pressesControl) {
    byId("chooser").focus();
  } else if (direction && (event.shiftKey || event.target === byId("scrubber"))) {
    go(scene, at + direction);
  } else if (event.key in KEYS && !(event.key === " " && pressesControl)) {
    if (event.key === " " && !isTabbing) event.target.blur();  // Firefox would press the button as the key rises.
    actions[KEYS[event.key]]();
  } else {
    return;
  }
  event.preventDefault();
};

document.addEventListener("shown", keepAddress);
addEventListener("hashchange", openAddress);
addEventListener("resize", refit);
document.fonts.onloadingdone = refit;
byId("text").hidden = true;
byId("player").hidden = false;
openAddress();
