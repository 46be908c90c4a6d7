// The address holds the page, the step and the student's work on that page. Browsers send none of it to the server.

const LONGEST_PACKED = 40_000;

let packed = { state: null, text: "" }, addresses = 0;

const through = (bytes, stream) => new Response(new Blob([bytes]).stream().pipeThrough(stream));

async function pack({ edition, edits }) {
  const bytes = await through(JSON.stringify([edition, edits]), new CompressionStream("deflate")).arrayBuffer();
  return btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

// Null if it is broken, which deflate's checksum tells.
async function unpack(text) {
  try {
    const letters = atob(text.slice(0, LONGEST_PACKED).replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(letters, letter => letter.charCodeAt(0));
    const [edition, edits] = await through(bytes, new DecompressionStream("deflate")).json();
    return typeof edition === "string" && isEdits(edits) ? { edition, edits } : null;
  } catch {
    return null;
  }
}

// The edits come last, so that a link that was cut short is known to be.
async function liveAddress() {
  const work = workNow(), state = stateOf(work), parts = [address()];
  if (work.inside !== undefined) parts.push(`inside=${encodeURIComponent(work.inside === false ? "none" : work.inside)}`);
  if (work.why !== undefined) parts.push(`why=${work.why + 1}`);
  if (!scene.isOwn) return parts.join("&");
  const text = packed.state?.edits === state.edits ? packed.text : await pack(state);
  packed = { state, text };
  return [...parts, `edits=${text}`].join("&");
}

async function keepLiveAddress() {
  const count = ++addresses, wanted = await liveAddress();
  if (count === addresses) keepAddress(wanted);
}

// A link shows what it holds. Other work on that page waits under Undo.
async function openAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const state = asked.has("edits") ? await unpack(asked.get("edits")) : UNCHANGED;
  // Pages may have been added to the lesson since the link was made.
  const number = placeAmong(pages, { number: sceneNumberIn(asked), name: null, edition: state?.edition });
  let turned;
  const open = () => turned = withPage(number, page => {
    const work = workOf(page), step = fromZero(asked, "step"), inside = asked.get("inside");
    endGesture();
    if (location.hash && !isSameState(work, state ?? UNCHANGED)) setState(work, state ?? UNCHANGED, work.edits.length > 0);
    if (!state) notify(phrase("broken_link"));
    if (!page.can.change && setAside(work)) notify(phrase("set_aside"));
    work.inside = inside === "none" ? false : inside ?? undefined;
    work.why = state && asked.has("why") ? fromZero(asked, "why") : undefined;
    work.length = Math.min(step + 2, 100_000);
    work.facts = null;
    goWithin(sceneOf(page), asked.has("step") ? { step } : { clicks: fromZero(asked, "line") });
  });
  scene ? open() : quietly(open);
  return turned;
}

byId("open-link").hidden = !hasAddress || isNotebook;
byId("send").hidden = !navigator.share;
actions["open-link"] = async () => {
  pause();
  byId("link").value = location.href.split("#")[0] + await liveAddress();
  byId("copied").textContent = "";
  byId("sharing").showModal();
};
// Over plain http, as in class, there is no navigator.clipboard.
actions.copy = () => {
  byId("link").focus();
  byId("link").setSelectionRange(0, byId("link").value.length, "backward");
  byId("link").scrollLeft = 0;
  byId("copied").textContent = phrase(document.execCommand("copy") ? "copied" : "copy_by_hand");
};
actions.send = () => navigator.share({ url: byId("link").value }).catch(() => {});
actions["close-link"] = () => byId("sharing").close();
