// Buttons and keys.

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
for (const id in actions) byId(id).onclick = () => actions[id]();
byId("scrubber").oninput = event => go(scene, event.target.value - 1);
byId("speed").onchange = () => setSpeed(Number(byId("speed").value));
byId("frame").onscroll = showMore;

byId("contents").onclick = () => byId("contents").close();

function listContents() {
  byId("open-contents").hidden = !isLesson();
  byId("contents").querySelector("ol").replaceChildren(...scenes.map(({ title, number }) => {
    const item = document.createElement("li"), entry = item.appendChild(document.createElement("button"));
    entry.append(...copies(title.childNodes));
    entry.onclick = () => {
      if (hasAddress) history.pushState(null, "", location.href);  // Back returns to where the reader was.
      withScene(number, wanted => go(wanted, 0));
    };
    return item;
  }));
}

// Space presses a control only if Tab led there. After a click it plays and pauses, as it does everywhere else.
let isTabbing = false;
document.addEventListener("pointerdown", () => isTabbing = false);
const KEYS = { Home: "first", ArrowLeft: "back", PageUp: "back", " ": "play", ArrowRight: "forward",
  PageDown: "forward", End: "last" };
document.onkeydown = event => {
  isTabbing ||= event.key === "Tab";
  if (!scene || event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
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

addEventListener("resize", refit);
document.fonts.onloadingdone = refit;
