// The algorithm and its parameters. The host says which there are, and checks their values.

const NOTCHES = 100;

const rows = new Map();  // They are kept, so that a slider stays in the hand.
let listedAlgorithms = null;

const automatic = param => param.chosen === null ? null : phrase("auto", { value: param.chosen });

function numberRow(param) {
  const { name, low, high, log, integer } = param;
  const notches = integer && !log ? Math.min(high - low, NOTCHES) : NOTCHES;
  const box = element("input", { type: "text", inputMode: low < 0 ? "text" : "decimal", autocomplete: "off" });
  const slider = element("input", { type: "range", min: 0, max: notches });
  function slid() {
    const share = slider.value / notches, value = log ? low * (high / low) ** share : low + (high - low) * share;
    box.value = integer ? Math.round(value) : Math.min(Math.max(Number(value.toPrecision(log ? 2 : 3)), low), high);
    slider.setAttribute("aria-valuetext", box.value);
    return ["set", name, Number(box.value)];
  }
  slider.oninput = () => dragTo(slid());
  slider.onchange = () => {
    endGesture();
    commit(slid());
  };
  // Let go where it started, it has no change to tell.
  slider.onpointerup = slider.onpointercancel = () => setTimeout(() => draft?.[1] === name && slider.onchange());
  box.oninput = () => box.isTyped = true;
  box.onchange = () => {
    const word = box.value.trim().replace("−", "-"), number = Number(word.replace(",", "."));
    box.isTyped = false;
    commit(["set", name, !word ? param.default : Number.isFinite(number) ? number : word.slice(0, 20)]);
  };
  function update(now) {
    const value = Math.min(Math.max(parseFloat(now.chosen ?? now.value) || low, low), high);
    if (!box.isTyped) box.value = typeof now.value === "number" ? Number(now.value.toPrecision(10)) : "";
    box.placeholder = automatic(now) ?? now.empty;
    // Neighboring notches may round to the same value, and the arrow keys must still get past them.
    if (slider.getAttribute("aria-valuetext") === box.value && box.value) return;
    slider.value = notches * (log ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low));
    slider.setAttribute("aria-valuetext", box.value || box.placeholder);
  }
  return [[box, slider], update];
}

function choiceRow({ name, options }) {
  const select = element("select", { onchange: () => commit(["set", name, options[select.value][0]]) });
  return [[select], now => {
    const titles = options.map(([value, title], place) => [place, value === now.value && automatic(now) || title]);
    setOptions(select, titles, String(options.findIndex(([value]) => value === now.value)));
  }];
}

function switchRow({ name }) {
  const box = element("input", { type: "checkbox", onchange: () => commit(["set", name, box.checked]) });
  return [[box], now => box.checked = now.value];
}

function rowFor(param) {
  const [controls, update] = { number: numberRow, choice: choiceRow, switch: switchRow }[param.kind](param);
  const row = element("div", { className: `row ${param.kind}`, title: param.tip, update });
  const label = element("label", { innerHTML: param.label, htmlFor: controls[0].id = `param-${param.name}` });
  for (const control of controls) Object.assign(control, { ariaLabel: label.textContent, ariaDescription: param.tip });
  row.append(label, ...controls);
  return row;
}

function listAlgorithms(algorithms) {
  const groups = {};
  for (const { name, title, family } of listedAlgorithms = algorithms) {
    (groups[family] ??= element("optgroup", { label: family })).append(new Option(title, name));
  }
  byId("algorithm").replaceChildren(...Object.values(groups));
}

// Moving a row would take the focus from it, so only what differs is touched.
function arrange(box, wanted) {
  for (const row of [...box.children]) if (!wanted.includes(row)) row.remove();
  wanted.forEach((row, place) => box.children[place] === row || box.insertBefore(row, box.children[place]));
}

// Only a picture's own setup is shown. Until it has come, the controls stay as the student set them.
function showForm() {
  const { facts } = workNow(), { algorithms } = scene.page;
  if (algorithms !== listedAlgorithms) listAlgorithms(algorithms);
  if (draft || !facts || facts.isForeseen) return;
  const { algorithm, title, params, plot } = facts.setup;
  Object.assign(byId("which-plot"), { hidden: plot === null, textContent: phrase("which_plot", { n: plot + 1 }) });
  if (![...byId("algorithm").options].some(option => option.value === algorithm)) {
    byId("algorithm").prepend(Object.assign(new Option(title, algorithm), { disabled: true }));
  }
  byId("algorithm").value = algorithm;
  const [plain, advanced] = [[], []];
  for (const param of params) {
    const key = `${algorithm} ${param.name}`, row = rows.get(key) ?? rowFor(param);
    rows.set(key, row);
    row.update(param);
    (param.advanced ? advanced : plain).push(row);
  }
  arrange(byId("params"), plain);
  arrange(byId("advanced").lastChild, advanced);
  byId("advanced").hidden = !advanced.length;
  // A value that differs from its default would change the run unseen.
  if (params.some(param => param.advanced && !param.isDefault)) byId("advanced").open = true;
}

byId("algorithm").onchange = () => {
  byId("params").replaceChildren();
  byId("advanced").hidden = true;
  commit(["algorithm", byId("algorithm").value]);
};
