// @ts-check
// GitHub's OpenAPI document: adding it, one operation's help, and a call to a loopback stand-in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { root } from "../../tests/support/sandbox.js";
import { listen } from "../../tests/support/servers.js";

/** The 13 MB document and its 77 MB form without references, taken once out of a far larger package. */
function githubDocuments() {
  const cwd = path.join(root, ".cache/github-openapi");
  const names = ["api.github.com.json", "api.github.com.deref.json"].map((name) => `package/generated/${name}`);
  if (!names.every((name) => fs.existsSync(path.join(cwd, name)))) {
    fs.mkdirSync(cwd, { recursive: true });
    const archive = execFileSync("npm", ["pack", "--silent", "@octokit/openapi@24.0.0"], { cwd, encoding: "utf8" });
    execFileSync("tar", ["-xzf", archive.trim(), ...names], { cwd });
  }
  return names.map((name) => path.join(cwd, name));
}

/** @param {import("../harness.js").Bench} bench */
export default async function (bench) {
  /** @type {import("node:http").RequestListener} */
  const echo = (request, response) =>
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ url: request.url }));
  const origin = await listen(bench, echo);

  for (const file of githubDocuments().reverse()) {
    const size = `${Math.round(fs.statSync(file).size / 1e6)} MB`;
    const add = ["server", "add", "github", "--force", "--openapi", file, "--base-url", origin];
    assert.match((await bench.box.ok(add)).stdout, /Operations: 1234/);
    const load = ["python3", "-c", "import json, sys; json.load(open(sys.argv[1], 'rb'))", file];
    const [floor, ours] = await bench.time([load, bench.cli(...add)], { runs: 3, rounds: 3 });
    bench.report({ name: `OpenAPI, ${size}: add`, ours, floorName: "Python's json.load", floor, target: 2 });
    bench.report({
      name: `OpenAPI, ${size}: memory of add`,
      ours: bench.peakMemory(`mcp-cli '${add.join("' '")}'`),
      floorName: "the document",
      floor: fs.statSync(file).size / 2 ** 20,
      unit: "MiB",
    });
    await bench.againstTrue(`OpenAPI, ${size}: help`, ["github", "issues/create", "-h"], /--title/, 5);
  }

  const call = ["github", "issues/list-for-repo", "--owner", "a", "--repo", "b", "--state", "open"];
  const target = "/repos/a/b/issues?state=open";
  assert.equal((await bench.box.ok(call)).json.data.url, target);
  const curl = ["curl", "--silent", "--fail", "--header", "Accept: application/json", origin + target];
  const [floor, ours] = await bench.time([curl, bench.cli(...call)], { runs: 40 });
  bench.report({ name: "OpenAPI, 13 MB: call", ours, floorName: "curl", floor, target: 1.5 });
}
