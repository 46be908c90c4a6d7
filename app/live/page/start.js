// Fetches the lesson, and opens the address.

for (const id in actions) byId(id).onclick = () => actions[id]();
for (const name of ["drawn", "learned"]) document.addEventListener(name, showTools);
document.addEventListener("drawn", ({ detail: drawn }) => drawn?.heading && byId("heading").replaceChildren(drawn.heading));

let lesson = await insist({ ask: "lesson" });
while (lesson.refused) {
  notify(lesson.refused);
  await sleep(RETRY_SECONDS);
  lesson = await insist({ ask: "lesson" });
}
takeLesson(lesson);
document.addEventListener("drawn", () => {
  byId("text").hidden = true;
  byId("player").hidden = false;
}, { once: true });
document.addEventListener("shown", () => announce("started"), { once: true });

if (isNotebook) {
  const { edits } = await insist({ ask: "edits" });
  if (isEdits(edits)) workOf(pages[0]).edits = edits;
  // Another view of the same widget has been edited.
  addEventListener("message", ({ source, data: told }) => {
    if (source !== parent || !isEdits(told?.edits)) return;
    if (scene) quietly(() => returnTo({ edits: told.edits }, true));
    else workOf(pages[0]).edits = told.edits;
  });
  // With no points, there is nothing to move.
  const startPlacing = () => workNow().facts.points.length || byId("place-tool").click();
  document.addEventListener("learned", startPlacing, { once: true });
  withScene(0, first => go(first, first.isOwn ? Infinity : 0));
} else {
  for (const name of ["shown", "placed"]) document.addEventListener(name, keepLiveAddress);
  addEventListener("hashchange", openAddress);
  data.host === "class" ? joinClass() : openAddress();
}
