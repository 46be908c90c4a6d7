// The panel beside the plot, which holds either Why? or the algorithm's form.

let showsForm = false;

function askWhy(point) {
  workNow().why = point;
  showsForm = false;
  byId("panel").scrollTop = 0;
  show(scene, at);
}

function closePanel(showsAnew = true) {
  if (!scene || byId("panel").hidden) return;
  const hadFocus = byId("panel").contains(document.activeElement), opener = byId(showsForm ? "open-form" : "move-tool");
  showsForm = false;
  workNow().why = undefined;
  if (showsAnew) show(scene, at);
  if (hadFocus) opener.focus();
}

// The reasons are those of the picture on the screen.
function showWhy(point) {
  const { title, lines, neighbors } = picture.why ?? { title: nameOf(point), lines: isLate ? [] : picture.sentences };
  const image = neighbors ? `<img alt="" src="data:image/svg+xml,${encodeURIComponent(neighbors)}">` : "";
  const innerHTML = `<h3>${title}</h3>${image}${lines.map(line => `<p>${line}</p>`).join("")}`;
  if (byId("why").written === innerHTML) return;
  Object.assign(byId("why"), { innerHTML, written: innerHTML });
  if (lines.length && !draft && !isPlaying) say(textOf([...byId("why").children]));
}

function showPanel() {
  const { why } = workNow(), hasTools = !byId("bench").hidden;
  const hasForm = hasTools && showsForm, hasWhy = hasTools && !showsForm && why !== undefined;
  byId("panel").hidden = !hasForm && !hasWhy;
  byId("player").classList.toggle("with-panel", hasForm || hasWhy);
  byId("form").hidden = !hasForm;
  byId("why").hidden = !hasWhy;
  byId("open-form").setAttribute("aria-expanded", hasForm);
  if (hasWhy) showWhy(why);
  else byId("why").written = null;
  if (hasForm) showForm();
}

actions["close-panel"] = () => closePanel();
actions["open-form"] = () => {
  if (showsForm) return closePanel();
  showsForm = true;
  workNow().why = undefined;
  show(scene, at);
  if (isTabbing) byId("algorithm").focus();
};
