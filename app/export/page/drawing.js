// Turns a list of figures into SVG. vectors.py describes the figures.

function runningSums(values) {
  let sum = 0;
  return values.map(value => sum += value);
}

const [partOutlines, partXs, partYs] = data.parts.map(runningSums);
const figureEnds = runningSums(data.figureLengths);

function figureAsSvg(figure) {
  const [style] = data.styles[data.figureStyles[figure]], first = figureEnds[figure - 1] ?? 0;
  if (style.startsWith("image")) return `<${style} x="${partXs[first]}" y="${partYs[first]}"/>`;
  let path = "";
  for (let part = first; part < figureEnds[figure]; part++) {
    path += `M${partXs[part]} ${partYs[part]}${data.outlines[partOutlines[part]]}`;
  }
  return `<${style} d="${path}"/>`;
}

function drawingAsSvg(differences) {
  let svg = "<g>", clip = null, clips = 0;
  for (const figure of runningSums(differences)) {
    const [, wanted] = data.styles[data.figureStyles[figure]];
    if (wanted !== clip) {
      clip = wanted;
      svg += clip === null ? "</g><g>" : `</g><clipPath id="clip${++clips}" clip-rule="evenodd">${figureAsSvg(clip)}
        </clipPath><g clip-path="url(#clip${clips})">`;
    }
    svg += figureAsSvg(figure);
  }
  return svg + "</g>";
}
