// @ts-check
// mcporter, the client that the timings are set beside.

import assert from "node:assert/strict";
import fs from "node:fs";
import { root } from "../tests/support/sandbox.js";

const node = `${root}/build/tools/peer/bin/node`;
const program = `${root}/bench/node_modules/mcporter/dist/cli.js`;

/**
 * Times an mcporter command on one server, `s`, after checking its answer. Nothing if mcporter
 * cannot run here.
 * @param {import("./harness.js").Bench} bench
 * @param {object} entry
 * @param {string[]} args
 * @param {RegExp} expected
 * @param {{warm?: boolean, copies?: number}} [options] `copies` run at once.
 */
export async function timePeer(bench, entry, args, expected, { warm = true, copies = 1 } = {}) {
  if (!fs.existsSync(node)) return undefined;
  const mcpServers = { s: { ...entry, lifecycle: warm ? "keep-alive" : undefined } };
  const start = [program, "--config", bench.box.write("mcporter.json", { mcpServers, imports: [] })];
  try {
    assert.match((await bench.box.run([...start, ...args], { program: node })).stdout, expected);
    const command = [node, ...start, ...args];
    const [time] = await bench.time([copies > 1 ? atOnce(copies, command) : command], { runs: copies > 1 ? 2 : 7, rounds: 1 });
    return time;
  } finally {
    await bench.box.run([...start, "daemon", "stop"], { program: node });
  }
}

/** A command that runs copies of another side by side, and fails if one does. @param {number} copies @param {string[]} command */
export const atOnce = (copies, command) => ["sh", "-c", `seq ${copies} | xargs -P ${copies} -I{} "$@"`, "sh", ...command];
