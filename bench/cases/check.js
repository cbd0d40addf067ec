// @ts-check
// `check` against a server's own start and exit on stdio, and against a server that takes no time on HTTP.

import assert from "node:assert/strict";
import { stdioOptions } from "../../tests/support/check.js";
import { executable } from "../../tests/support/sandbox.js";
import { everything, modern, serve } from "../../tests/support/servers.js";
import { median } from "../harness.js";
import { RawClient, elapsed, request } from "../raw-client.js";

/** @param {import("../harness.js").Bench} bench @param {string} name @param {typeof everything} server */
async function onStdio(bench, name, server) {
  const [floors, times] = /** @type {number[][]} */ ([[], []]);
  for (let round = 0; round < 9; ++round) {
    floors.push(await elapsed(async () => {
      const client = await new RawClient(server, bench).initialize();
      await client.exchange(request(1, "tools/list", {}));
      await client.close();
    }));
    times.push(await elapsed(async () => assert.match((await bench.box.ok(["check", ...stdioOptions(server)])).stdout, /TOOLS_LIST_OK/)));
  }
  bench.report({ name, ours: median(times), floorName: "server's start and exit", floor: median(floors), target: 1.05 });
}

/** @param {import("../harness.js").Bench} bench */
export default async function (bench) {
  await onStdio(bench, "`check`, stdio", everything);
  await onStdio(bench, "`check`, stdio server of both eras", modern);

  const origin = await serve(bench, { command: "sh", args: ["-c", 'exec "$0" demo-server --port "$PORT"', executable] });
  const args = ["check", `${origin}/mcp`, "--allow-http"];
  assert.match((await bench.box.ok(args)).stdout, /TOOLS_LIST_OK/);
  const [ours] = await bench.time([bench.cli(...args)], { runs: 20, rounds: 3 });
  bench.report({ name: "`check`, HTTP, the demo server's time included", ours, floorName: "limit", floor: 10, target: 1 });
}
