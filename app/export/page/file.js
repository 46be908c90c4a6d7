// The source of an exported file, which holds all its scenes and pictures.

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), letter => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const data = await unpacked(byId("data").textContent);
const drawingAsSvg = drawerOf(data);

const withScene = (number, action) => action(scenes[number]);
const isBehind = () => false;

function pictureOf(scene, moment, shape) {
  const layout = scene.layouts[shape] ?? scene.layouts.upright;
  if (!layout) return null;
  return { ...layout, plot: plotIn(layout, moment), svg: drawingAsSvg(drawingIn(layout, moment)) };
}

function openAddress() {
  const asked = new URLSearchParams(location.hash.slice(1)), wanted = scenes[sceneNumberIn(asked)];
  go(wanted, momentIn(asked, wanted));
}

document.querySelectorAll("#text section").forEach((section, number) => {
  scenes.push(sceneFrom(data.scenes[number], section, number, Boolean(data.scenes[number].layouts.wide)));
});
document.addEventListener("shown", () => keepAddress(address()));
addEventListener("hashchange", openAddress);
listContents();
byId("text").hidden = true;
byId("player").hidden = false;
openAddress();
