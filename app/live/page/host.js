// Asking the host, and telling the student what went wrong.

const data = JSON.parse(byId("data").textContent);
const isNotebook = data.host === "notebook";
const SLOW_SECONDS = 8, PATIENCE_SECONDS = 45, LONGEST_RETRY_SECONDS = 4, NOTICE_SECONDS = 12;

const sleep = seconds => new Promise(wake => setTimeout(wake, 1000 * seconds));
const announce = name => document.dispatchEvent(new Event(name));

// Storage may be forbidden, full or spoiled. The page then does without it.
function stored(name) {
  try {
    return JSON.parse(localStorage.getItem(`sslviz.${name}`));
  } catch {
    return null;
  }
}

function store(name, value) {
  try {
    localStorage.setItem(`sslviz.${name}`, JSON.stringify(value));
  } catch {
    // See above.
  }
}

const randomName = () => [...crypto.getRandomValues(new Uint32Array(4))].map(part => part.toString(36)).join("");
const device = /^\w{8,40}$/.test(stored("device")) ? stored("device") : randomName();
store("device", device);

async function askServer(message, signal) {
  const headers = { "Content-Type": "application/json", "X-Device": device };
  const address = location.origin + location.pathname.replace(/\/?$/, "/ask");  // Behind a proxy the slash may be missing.
  const response = await fetch(address, { method: "POST", headers, body: JSON.stringify(message), signal });
  const reply = await response.json();
  if (!response.ok && !reply.refused) throw new Error("A proxy has answered in the server's place.");
  return reply;
}

const awaitedReplies = new Map();

function askParent(message, signal) {
  const id = randomName();
  return new Promise((resolve, reject) => {
    awaitedReplies.set(id, resolve);
    signal.onabort = reject;
    parent.postMessage({ id, message }, "*");
  }).finally(() => awaitedReplies.delete(id));
}

if (isNotebook) {
  addEventListener("message", event => event.source === parent && awaitedReplies.get(event.data?.id)?.(event.data.reply));
}

// It never throws. A lost connection is a refusal with the status 0. A notebook's widget itself tells why it waits.
async function ask(message, seconds = PATIENCE_SECONDS) {
  const stopper = new AbortController(), deadline = isNotebook ? null : setTimeout(() => stopper.abort(), 1000 * seconds);
  try {
    return await (isNotebook ? askParent : askServer)(message, stopper.signal);
  } catch {
    return { refused: phrase("lost"), status: 0 };
  } finally {
    clearTimeout(deadline);
  }
}

const willPass = reply => Boolean(reply.refused) && [0, 429, 503].includes(reply.status);

// Asks until there is an answer or a lasting refusal. Gives null once the answer is no longer wanted.
async function insist(message, isWanted = () => true) {
  const trouble = {}, complain = words => showNotice(troubles.set(trouble, words));
  try {
    for (let seconds = 0.5; ; seconds = Math.min(2 * seconds, LONGEST_RETRY_SECONDS)) {
      const slow = setTimeout(() => troubles.has(trouble) || complain(phrase("slow")), 1000 * SLOW_SECONDS);
      const reply = await ask(message);
      clearTimeout(slow);
      if (!willPass(reply)) return reply;
      complain(reply.refused);
      await sleep(seconds * (0.5 + Math.random()));  // A whole class does not come back at the same instant.
      if (!isWanted()) return null;
    }
  } finally {
    troubles.delete(trouble);
    showNotice();
  }
}

// A trouble is shown while it lasts, and a notice for a while.
const troubles = new Map();
let notice = "", noticeTimer = null;

function notify(words) {
  notice = words;
  clearTimeout(noticeTimer);
  if (words) noticeTimer = setTimeout(notify, 1000 * NOTICE_SECONDS, "");
  showNotice();
}

function showNotice() {
  const words = [...troubles.values()].at(-1) ?? notice;
  if (byId("notice").textContent !== words) byId("notice").textContent = words;
  byId("waiting").textContent = words || phrase("waiting");
}

byId("notice").onclick = () => notify("");
