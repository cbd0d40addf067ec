// @ts-check
// Draws the rows that have a peer as an SVG bar chart, on a logarithmic scale.

/** @param {import("./harness.js").Row[]} rows @param {(value: number, unit: string) => string} figure */
export function chart(rows, figure) {
  const compared = rows.filter(({ peer }) => peer);
  const [left, decade, rowHeight] = [170, 100, 56];
  const height = compared.length * rowHeight + 30;
  /** @param {number} y @param {string} name @param {number} time @param {string} colour */
  const bar = (y, name, time, colour) => {
    const width = Math.round((Math.log10(time) + 1) * decade);
    return `<rect x="${left}" y="${y}" width="${width}" height="18" fill="${colour}"/><text x="${left + width + 6}" y="${y + 14}">${name}, ${figure(time, "ms")}</text>`;
  };
  const bars = compared.flatMap(({ name, ours, peer = 1 }, i) => {
    const y = 10 + i * rowHeight;
    return [`<text x="10" y="${y + 24}">${name}</text>`, bar(y, "mcp-cli", ours, "#0969da"), bar(y + 21, "mcporter", peer, "#afb8c1")];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="820" height="${height}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...bars,
    `<text x="${left}" y="${height - 10}" fill="#59636e">Logarithmic, from 0.1 ms. Shorter is faster.</text>`,
    "</svg>\n",
  ].join("\n");
}
