// The scene that the player shows once the student has changed a page.

// Every step of the student's own run is a stop. Its length is a guess until a picture has told it.
function ownMoments({ moments, lastClick }, length) {
  const steps = Array.from({ length: Math.max(length, 1) }, (_, step) => ({ clicks: lastClick, index: step, step }));
  return [...moments.slice(0, lastClick), ...steps].map(moment => ({ ...moment, isStop: true }));
}

function sceneOf(page) {
  const work = workOf(page);
  if (!page.can.look) work.why = work.inside = undefined;
  if (!work.edits.length || !page.can.change) return page.scene;
  const moments = ownMoments(page.scene, work.length || page.scene.length);
  return { ...page.scene, isOwn: true, moments, beats: {}, questions: {}, practice: {} };
}

// Play needs the pace of the student's own run, and starts that run again rather than turn the page.
actions.play = async () => {
  if (!scene.isOwn || isPlaying) return togglePlaying();
  const own = scene, { edition, edits } = workNow();
  pause();
  if (!own.hasBeats) {
    const turn = ++turns;
    byId("player").classList.add("turning");
    const reply = await insist({ ask: "page", page: own.number, edition, edits }, () => turn === turns);
    if (turn !== turns) return;
    byId("player").classList.remove("turning");
    if (reply.refused) return notify(reply.refused);
    if (scene !== own || !reply.scene.length) return;
    const wasAtEnd = at === lastMoment();
    Object.assign(own, { hasBeats: true, beats: reply.scene.beats, moments: ownMoments(own, reply.scene.length) });
    if (wasAtEnd || at > lastMoment()) at = lastMoment();
  }
  playFrom(own, at < lastMoment() ? nextPlayed() : own.lastClick);
};
