// Runs the official conformance suite. A program that does nothing passes some of its scenarios, so
// tests/conformance/expected.json holds the number of different checks that each one must pass.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { executable, needsNode22, root, sandbox } from "../support/sandbox.js";

const inTests = (name) => path.join(root, "tests", name);
const expected = JSON.parse(fs.readFileSync(inTests("conformance/expected.json")));
const lacking = ["auth/dpop", "auth/dpop-nonce", "auth/enterprise-managed-authorization", "auth/wif-jwt-bearer"];

/** For each scenario, the number of different checks that passed, or else its complaints. */
function outcomes(folder) {
  const files = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith("checks.json"));
  return files.map((name) => {
    const checks = JSON.parse(fs.readFileSync(path.join(folder, name)));
    const complaints = checks.filter(({ status }) => ["FAILURE", "WARNING"].includes(status));
    const passed = new Set(checks.filter(({ status }) => status === "SUCCESS").map(({ id }) => id));
    return [name.replace(/-\d{4}-\d\d-\d\dT.*/, ""), complaints.map(({ description }) => description).join("; ") || passed.size];
  });
}

for (const [selection, counts] of Object.entries(expected))
  test(`the conformance suite passes with ${selection}`, needsNode22, async (t) => {
    const box = sandbox(t);
    const suite = ["--import", inTests("support/loopback.js"), inTests("node_modules/.bin/conformance"), "client"];
    const options = ["--command", "tests/conformance/adapter", "--timeout", "120000", "-o", box.path("results")];
    const env = { MCP_CLI: executable };
    const { code, stderr } = await box.run([...suite, ...options, ...selection.split(" ")], { program: process.execPath, cwd: root, env });
    const attempted = outcomes(box.path("results")).filter(([scenario]) => !lacking.includes(scenario));
    assert.deepEqual(Object.fromEntries(attempted), counts);
    assert.equal(code, 0, stderr);
  });
