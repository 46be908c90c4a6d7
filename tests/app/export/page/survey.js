// Visits every moment of every page, and tells what is in sight.
() => {
  const element = id => document.getElementById(id), boxOf = id => element(id).getBoundingClientRect();
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  const lies = (box, room) => box.left > room.left - 1 && box.right < room.right + 1
    && box.top > room.top - 1 && box.bottom < room.bottom + 1;
  const isInSight = (box, holder) => lies(box, screen) && lies(box, boxOf(holder));

  function boxOfClip(outline) {
    const box = element("rings").appendChild(outline.cloneNode()).getBBox();
    element("rings").lastChild.remove();
    return box;
  }

  // The legend's hatched swatch has 20 by 14 pixels, and the drawing counts in tenths.
  const isSwatch = ({ width, height }) => Math.abs(width - 200) < 2 && Math.abs(height - 140) < 2;

  // A plot clips its marks to its box, and is drawn after the panes and before the legend.
  // Of a comparison, this is the last plot.
  function lastPlot() {
    const outlines = [...element("drawing").querySelectorAll("clipPath path")];
    const { x, y, width, height } = boxOfClip(outlines.findLast(outline => !isSwatch(boxOfClip(outline))));
    const toScreen = element("picture").getScreenCTM();
    const corner = new DOMPoint(x, y).matrixTransform(toScreen);
    return new DOMRect(corner.x, corner.y, width * toScreen.a, height * toScreen.d);
  }

  function look() {
    const plot = element("frame").hidden ? null : lastPlot(), slide = element("slide");
    const line = [...slide.querySelectorAll("[data-click]")].findLast(each => each.checkVisibility())?.getBoundingClientRect();
    const words = ["sentence", "prompt", "verdict"].filter(id => element(id).checkVisibility());
    const faults = {
      "the page scrolls": !lies(new DOMRect(0, 0, document.body.scrollWidth, document.body.scrollHeight), screen),
      "the controls are cut": !lies(document.querySelector("nav").getBoundingClientRect(), screen),
      "the plot is cut": plot && !isInSight(plot, "frame"),
      "the words are cut": words.some(id => !isInSight(boxOf(id), "words")),
      "the slide is too wide": slide.scrollWidth > slide.clientWidth,
      "the newest line is hidden": line && !element("prompt").textContent && line.top > boxOf("slide").bottom - 16,
    };
    return {
      place: element("place").textContent,
      faults: Object.keys(faults).filter(name => faults[name]),
      plot: plot && [plot.width, plot.height],
      says: words.some(id => element(id).textContent),
      buttons: ["back", "play", "forward"].map(id => Object.values(boxOf(id).toJSON()).slice(0, 4)).flat(),
    };
  }

  return [...element("contents").querySelectorAll("button")].map(entry => {
    entry.click();
    return Array.from({ length: element("scrubber").max }, (_, moment) => {
      element("scrubber").value = moment + 1;
      element("scrubber").dispatchEvent(new Event("input"));
      return look();
    });
  });
}
