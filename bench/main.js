// @ts-check
// Runs the named files of bench/cases, or all of them, and prints a Markdown table. Each file's
// default export takes a Bench. With $CHART it also draws the comparison with the peer in that file.

import fs from "node:fs";
import { chart } from "./chart.js";
import { Bench } from "./harness.js";

/** @param {number} value @param {string} unit */
const figure = (value, unit) => `${value >= 100 ? Math.round(value) : value.toPrecision(3)} ${unit}`;

/** @param {import("./harness.js").Row} row */
function line({ name, ours, floorName, floor, target, unit = "ms", peer }) {
  const verdict = target === undefined ? "" : `${target} ${ours / floor <= target ? "met" : "MISSED"}`;
  const cells = [name, figure(ours, unit), `${floorName}: ${figure(floor, unit)}`, (ours / floor).toFixed(2)];
  return `| ${[...cells, verdict, peer ? figure(peer, unit) : ""].join(" | ")} |`;
}

const all = fs.readdirSync(new URL("cases", import.meta.url)).map((file) => file.replace(/\.js$/, ""));
const rows = [];
console.log("| Case | mcp-cli | Floor | Ratio | Target | mcporter |\n|---|---|---|---|---|---|");
for (const name of process.argv.length > 2 ? process.argv.slice(2) : all) {
  const bench = new Bench();
  try {
    await (await import(`./cases/${name}.js`)).default(bench);
  } finally {
    for (const row of bench.rows) console.log(line(row));
    rows.push(...bench.rows);
    await bench.close();
  }
}
if (process.env.CHART) fs.writeFileSync(process.env.CHART, chart(rows, figure));
