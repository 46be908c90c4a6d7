// The buttons that choose what a tap on the plot does, and the line that says so.

const toolButtons = [...byId("tools").querySelectorAll("[data-tool]")];
const labelOf = { place: -1, label: 0 };  // What each of these tools gives a point.
const UNLABELED = '<svg viewBox="0 0 24 24"><circle cx="12" cy="12" r="4"/></svg>';
let chosenTool = "move", passedQuestion = null, swatchesKey = null, seeksInside = false;

// While a question asks for points, a tap answers it, unless the student picks a tool.
function toolNow() {
  const { can } = scene.page, [asked] = questionsAt(scene.moments[at]);
  if (!scene.hasPicture || !can.change || asked?.wanted && asked !== passedQuestion) return null;
  return chosenTool === "place" && !can.move ? "move" : chosenTool;
}

for (const button of toolButtons) {
  button.onclick = () => {
    const [asked] = questionsAt(scene.moments[at]);
    passedQuestion = toolNow() === button.dataset.tool ? null : asked;
    chosenTool = button.dataset.tool;
    closePanel();
    byId("frame").scrollTop = 0;
    refit();
  };
}

function swatch(tool, label, { name, svg }) {
  const button = element("button", { innerHTML: svg, title: name, value: label });
  button.append(element("span", { textContent: name }));
  button.onclick = () => {
    labelOf[tool] = label;
    showTools();
  };
  return button;
}

function showSwatches(tool) {
  const { page } = scene, key = `${tool} ${page.version}`;
  const classes = tool === "place" && !page.placesLabels ? [] : page.classes ?? [];
  if (labelOf[tool] >= classes.length) labelOf[tool] = classes.length ? 0 : -1;
  if (key !== swatchesKey) {
    const named = classes.map((each, label) => swatch(tool, label, each));
    const none = swatch(tool, -1, { name: phrase("unlabeled"), svg: UNLABELED });
    byId("swatches").replaceChildren(...{ place: [none, ...named], label: [...named, none] }[tool] ?? []);
    swatchesKey = key;
  }
  for (const button of byId("swatches").children) button.setAttribute("aria-pressed", button.value == labelOf[tool]);
}

// Its options stay while they are the same, so that an open list is not closed.
function setOptions(select, options, value) {
  if (select.dataset.options !== JSON.stringify(options)) {
    select.dataset.options = JSON.stringify(options);
    select.replaceChildren(...options.map(([name, title]) => new Option(title, name)));
  }
  if (select.value !== value) select.value = value;
}

function showInsideChoice({ facts, inside }) {
  if (!facts?.setup) return;
  const { inside: views, shownInside } = facts.setup;
  const shown = inside === false ? "none" : views.some(view => view.name === inside) ? inside : shownInside ?? "none";
  setOptions(byId("inside"), [["none", phrase("no_inside")], ...views.map(view => [view.name, view.title])], shown);
  byId("inside").disabled = !views.length;
  // On a phone the chosen view lies beneath the plot, and maybe out of sight.
  if (seeksInside && !isLate) {
    seeksInside = false;
    byId("frame").scrollTop = shown === "none" ? 0 : picture.plotsHeight * zoom();
  }
}

byId("inside").onchange = () => {
  const work = workNow();
  work.inside = byId("inside").value === "none" ? false : byId("inside").value;
  closePanel(false);
  seeksInside = true;
  show(scene, at);
};

function showTools() {
  const { can } = scene.page, work = workNow(), tool = toolNow(), hasTools = Boolean(scene.hasPicture && can.change);
  const doing = tool === "move" && !can.move ? "why" : tool;
  byId("bench").hidden = !hasTools;
  byId("keys").hidden = !tool;
  byId("player").classList.toggle("with-tools", hasTools);
  byId("player").classList.toggle("late", isLate && !draft && !gesture);
  byId("picture").dataset.tool = doing ?? "";
  byId("place-tool").hidden = !can.move;
  byId("move-tool").lastChild.textContent = phrase(can.move ? "move_tool" : "why");
  for (const button of toolButtons) button.setAttribute("aria-pressed", button.dataset.tool === tool);
  startCursor();
  byId("hint").textContent = phrase(doing ? `${doing}_${cursor ? "keys" : "hint"}` : "answer_hint");
  byId("undo").disabled = !canUndo(work);
  byId("reset").hidden = !scene.isOwn;
  showSwatches(tool);
  showInsideChoice(work);
  showPanel();
  showHandles();
}

actions.undo = undo;
actions.reset = () => {
  reset();
  byId("undo").focus();
};
