// One view of the widget: the live page in a frame of its own, whose requests go to the kernel.

const MILLISECONDS_UNTIL_BUSY = 2000;

function render({ model, el }) {
  const view = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const words = model.get("_words");
  const frame = Object.assign(document.createElement("iframe"), { title: words.title, sandbox: "allow-scripts" });
  frame.style.cssText = "display: block; box-sizing: border-box; width: 100%; height: 640px; border: 1px solid #8884";
  const notice = Object.assign(document.createElement("p"), { role: "status", hidden: true });
  notice.style.cssText = `position: absolute; inset: .4em 1em auto; width: fit-content; margin: auto;
    padding: .5em 1em; border-radius: 6px; background: #333; color: white; font: 16px system-ui, sans-serif`;
  const box = document.createElement("div");
  box.style.cssText = "position: relative; max-width: 1100px";

  // The page numbers its requests anew whenever its frame is loaded, so the kernel gets numbers of this view's own.
  const open = new Map();
  let count = 0, unheardEdits = 0, isGone = false, timer;

  function tell(sentence) {
    notice.textContent = sentence;
    notice.hidden = !sentence;
  }

  // A request waits in silence only while the kernel is at work on one.
  function watch() {
    clearTimeout(timer);
    tell(isGone ? words.gone : "");
    if (!isGone && open.size && ![...open.values()].some((request) => request.hasBegun)) {
      // A widget that was saved with its notebook never had a kernel, and only this class tells so.
      const isSaved = () => el.closest(".jupyter-widgets-disconnected");
      timer = setTimeout(() => isSaved() ? lose() : tell(words.busy), MILLISECONDS_UNTIL_BUSY);
    }
  }

  function lose() {
    isGone = frame.inert = true;
    watch();
  }

  function send(content) {
    try {
      model.send({ view, ...content });
    } catch {
      lose();
    }
  }

  function hearPage({ source, data }) {
    if (source !== frame.contentWindow || isGone) return;
    if (data.edits) {
      unheardEdits++;
      send({ edits: data.edits });
    } else if (data.message) {
      open.set(++count, { id: data.id });
      if (open.size === 1) watch();
      send({ id: count, message: data.message });
    }
  }

  function hearKernel(content) {
    // A sandboxed frame has no origin to name.
    const pass = (message) => frame.contentWindow?.postMessage(message, "*");
    if (content.edits) {
      // All views show the one X and y. Edits of this view's that are still on their way will be the later ones.
      if (content.view === view) unheardEdits--;
      else if (!unheardEdits) pass({ edits: content.edits });
      return;
    }
    const request = content.view === view && open.get(content.id);
    if (!request) return;
    request.hasBegun = true;
    if (content.reply) {
      open.delete(content.id);
      pass({ id: request.id, reply: content.reply });
    }
    watch();
  }

  window.addEventListener("message", hearPage);
  model.on("msg:custom", hearKernel);
  model.on("comm_live_update", lose);
  frame.srcdoc = model.get("_page");
  box.append(frame, notice);
  el.append(box);
  return () => {
    clearTimeout(timer);
    window.removeEventListener("message", hearPage);
    model.off("msg:custom", hearKernel);
  };
}

export default { render };
