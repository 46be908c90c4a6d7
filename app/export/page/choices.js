// A question's choices, as buttons that are pressed by pointing, or by the key of their letter.

const CHOICE_LETTERS = "ABCDEF";

// `listed` is the buttons' markup, by which a question is known again when its scene is fetched anew.
// While `onPick` is set, it is told each pick and the page gives no verdict, as in a class's vote.
const choosing = { question: null, isOpen: false, listed: "", picked: null, onPick: null };

function choiceButton(words, number) {
  return `<button type="button" value="${number}"><b>${CHOICE_LETTERS[number]}</b> <span>${words}</span></button>`;
}

// The choices stay while their answer shows, unless the next question needs their place.
function offerChoices(asked, answered) {
  const question = [asked, answered].find(Boolean), listed = question?.choices.map(choiceButton).join("") ?? "";
  if (listed !== choosing.listed) byId("choices").innerHTML = listed;
  if (listed !== choosing.listed || question?.prompt !== choosing.question?.prompt) choosing.picked = null;
  Object.assign(choosing, { question, listed, isOpen: Boolean(asked && listed) });
  byId("choices").hidden = !listed;
  markChoices();
}

// True, false, or null if nothing is picked or the page does not know.
function isPickRight() {
  const { question, picked, onPick, isOpen } = choosing;
  if (picked === null || (onPick && isOpen) || !question.rightChoices.length) return null;
  return question.rightChoices.includes(picked);
}

function markChoices() {
  const { question, picked, isOpen } = choosing;
  [...byId("choices").children].forEach((button, number) => {
    button.setAttribute("aria-pressed", number === picked);
    button.setAttribute("aria-disabled", !isOpen);
    button.classList.toggle("right", question.rightChoices.includes(number) && (!isOpen || isPickRight() === true));
    button.classList.toggle("wrong", number === picked && isPickRight() === false);
  });
}

function choiceVerdict() {
  if (!choosing.isOpen || choosing.picked === null || choosing.onPick) return "";
  if (isPickRight() === null) return `${phrase("chosen")} ${CHOICE_LETTERS[choosing.picked]}`;
  return phrase(isPickRight() ? "right" : "wrong_choice");
}

// With null, none is picked.
function showPick(number) {
  choosing.picked = number;
  markChoices();
  showChoice();
}

function pickChoice(number) {
  if (!choosing.isOpen) return;
  showPick(number);
  choosing.onPick?.(number);
}

byId("choices").onclick = event => {
  const button = event.target.closest("button");
  if (button) pickChoice(Number(button.value));
};

document.addEventListener("keydown", event => {
  const number = [...CHOICE_LETTERS].indexOf(event.key?.toUpperCase());
  const isTyping = event.target.matches("select, textarea, input:not([type=range])");
  if (event.altKey || event.ctrlKey || event.metaKey || isTyping || document.querySelector("dialog[open]")) return;
  if (!choosing.isOpen || number < 0 || number >= choosing.question.choices.length) return;
  pickChoice(number);
  event.preventDefault();
  event.stopImmediatePropagation();
}, { capture: true });
