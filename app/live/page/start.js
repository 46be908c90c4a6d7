// Fetches the lesson, and opens the address.

for (const id in actions) byId(id).onclick = () => actions[id]();
for (const name of ["drawn", "learned"]) document.addEventListener(name, showTools);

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
  withScene(0, first => go(first, first.isOwn ? Infinity : 0));
} else {
  for (const name of ["shown", "placed"]) document.addEventListener(name, keepLiveAddress);
  addEventListener("hashchange", openAddress);
  openAddress();
}
