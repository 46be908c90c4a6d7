// Turns a list of figures into SVG. vectors.py describes the figures.

function runningSums(values) {
  let sum = 0;
  return values.map(value => sum += value);
}

const drawingIn = (layout, { index, step }) => isPlaying && layout.quickDrawings[step] || layout.drawings[index];
const plotIn = (layout, { step }) => Object.entries(layout.plots).findLast(([since]) => since <= step)?.[1];

// The function that turns a drawing with these vectors into SVG.
function drawerOf({ outlines, styles, figureStyles, figureLengths, parts }) {
  const [partOutlines, partXs, partYs] = parts.map(runningSums);
  const figureEnds = runningSums(figureLengths);

  function figureAsSvg(figure) {
    const [style] = styles[figureStyles[figure]], first = figureEnds[figure - 1] ?? 0;
    if (style.startsWith("image")) return `<${style} x="${partXs[first]}" y="${partYs[first]}"/>`;
    let path = "";
    for (let part = first; part < figureEnds[figure]; part++) {
      path += `M${partXs[part]} ${partYs[part]}${outlines[partOutlines[part]]}`;
    }
    return `<${style} d="${path}"/>`;
  }

  return differences => {
    let svg = "<g>", clip = null, clips = 0;
    for (const figure of runningSums(differences)) {
      const [, wanted] = styles[figureStyles[figure]];
      if (wanted !== clip) {
        clip = wanted;
        svg += clip === null ? "</g><g>" : `</g><clipPath id="clip${++clips}" clip-rule="evenodd">${figureAsSvg(clip)}
          </clipPath><g clip-path="url(#clip${clips})">`;
      }
      svg += figureAsSvg(figure);
    }
    return svg + "</g>";
  };
}
