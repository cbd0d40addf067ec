import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertFails, root, sandbox, until } from "../support/sandbox.js";
import { everything, everythingOver, filesystem, modern, modernOverHttp } from "../support/servers.js";

const direct = { env: { MCP_NO_DAEMON: "1" } };

test("--version prints the one version", async (t) => {
  const version = fs.readFileSync(`${root}/VERSION`, "utf8").trim();
  for (const flag of ["--version", "-v"]) assert.equal((await sandbox(t).ok([flag])).stdout, `mcp-cli ${version}\n`);
});

test("the demo works without a config, in both eras", async (t) => {
  const box = sandbox(t);
  assert.equal(await box.text("demo", "echo", { message: "hello" }), "hello");
  assert.match((await box.ok(["read", "demo", "demo://about", "-f", "text"])).stdout, /^The demo server/);
  assert.equal((await box.ok(["prompt", "demo", "greet", '{"name":"all"}', "-f", "text"])).stdout, "user: Greet all.\n");
  assert.equal((await box.daemons())[0].protocolVersion, "2026-07-28");
  const initialize = { jsonrpc: "2.0", id: 1, method: "initialize", params: { protocolVersion: "2024-11-05" } };
  assert.equal((await box.ok(["demo-server"], { input: JSON.stringify(initialize) })).json.result.protocolVersion, "2024-11-05");
});

for (const transport of ["stdio", "http", "sse"]) {
  test(`server-everything over ${transport}, pooled and direct`, async (t) => {
    const box = sandbox(t, { all: transport === "stdio" ? everything : { url: await everythingOver(t, transport) } });
    for (const options of [{}, direct]) {
      assert.equal(await box.text("all", "get-sum", { a: 5, b: 3 }, options), "The sum of 5 and 3 is 8.");
      assert.ok((await box.ok(["tools", "all"], options)).json.some(({ name }) => name === "get-tiny-image"));
    }
    assertFails(await box.run(["call", "all", "get-summ", "{}"]), "TOOL_NOT_FOUND", /Suggestion: mcp-cli info all get-sum\n/);
    const resources = (await box.ok(["resources", "all"])).json;
    assert.ok(resources.some((item) => item.uriTemplate));
    assert.equal((await box.ok(["read", "all", resources[0].uri])).json.contents[0].uri, resources[0].uri);
    assertFails(await box.run(["read", "all", "demo://nothing"]), "NOT_FOUND");
    const [prompt] = (await box.ok(["prompts", "all"])).json;
    assert.equal((await box.ok(["prompt", "all", prompt.name])).json.messages[0].role, "user");

    const asked = await box.ok(["call", "all", "trigger-elicitation-request", "{}", "--answers", '{"name":"tester"}']);
    assert.match(asked.stdout, /Name: tester/);
    assertFails(await box.run(["call", "all", "trigger-elicitation-request", "{}"]), "INPUT_REQUIRED", /name \(string, required\)/);
    const link = { url: "https://example.com/consent", errorPath: transport === "stdio" };
    assertFails(await box.run(["call", "all", "trigger-url-elicitation", JSON.stringify(link)]), "INPUT_REQUIRED", /https:/);
    const [daemon] = await box.daemons();
    assert.deepEqual([daemon.transport, daemon.protocolVersion], [transport, "2025-11-25"]);
  });
}

for (const transport of ["stdio", "http"]) {
  test(`a 2026-07-28 server over ${transport}`, async (t) => {
    const box = sandbox(t, { new: transport === "stdio" ? modern : { url: await modernOverHttp(t) } });
    for (const options of [{}, direct]) assert.equal(await box.text("new", "echo", { message: "hi" }, options), "Echo: hi");
    for (const region of ["eu", " Zürich\n", "=?base64?eA==?="]) assert.equal(await box.text("new", "route", { region }), region);
    assert.equal((await box.daemons())[0].protocolVersion, "2026-07-28");

    box.write("answers.json", { target: "staging" });
    const answered = await box.ok(["call", "new", "deploy", "{}", "--answers", "@answers.json", "-f", "text"]);
    assert.deepEqual(answered.json, { target: "staging", replicas: 2 });
    assertFails(await box.run(["call", "new", "deploy", "{}"]), "INPUT_REQUIRED", /Where to\?/);
    const misfit = await box.run(["call", "new", "deploy", "{}", "--answers", '{"target":"a","replicas":"2"}']);
    assertFails(misfit, "INPUT_REQUIRED", /replicas must be/);
  });
}

test("a 2026-07-28 server's new tool ends the catalog's life", async (t) => {
  const box = sandbox(t, { new: modern });
  assert.doesNotMatch((await box.ok([])).stdout, /sprout/);
  await box.text("new", "grow");
  await until(async () => (await box.ok([])).stdout.includes("sprout"));
});

test("server-filesystem gets the entry's roots", async (t) => {
  const box = sandbox(t);
  const path = box.write("my notes/a.txt", "héllo");
  box.write("empty/.keep", "");
  box.configure({ files: { ...filesystem("empty"), roots: ["my notes"] } });
  await until(async () => (await box.text("files", "list_allowed_directories")).includes("my notes"));
  assert.equal(await box.text("files", "read_text_file", { path }), "héllo");
});

test("a tool that must run as a task is polled to its end, questions included", async (t) => {
  const box = sandbox(t, { all: everything });
  const args = ["call", "all", "simulate-research-query", '{"topic":"python","ambiguous":true}', "-f", "text"];
  assert.match((await box.ok([...args, "--answers", '{"interpretation":"snake"}'])).stdout, /Research Report: python \(snake\)/);
});

test("a cold call lists a task-capable server only until its catalog knows the tool", async (t) => {
  const box = sandbox(t, { all: everything });
  const lists = async () => {
    const { code, stderr } = await box.run(["--log-level", "debug", "call", "all", "echo", '{"message":"a"}'], direct);
    assert.equal(code, 0);
    return stderr.includes('"method":"tools/list"');
  };
  assert.deepEqual([await lists(), await lists()], [true, false]);
});

test("a URL stands in for a name, and `type` forces the transport", async (t) => {
  const url = await everythingOver(t, "sse");
  const box = sandbox(t, { forced: { type: "http", url }, old: { type: "sse", url } });
  for (const server of [url, "old"]) assert.equal(await box.text(server, "echo", { message: "a" }), "Echo: a");
  assertFails(await box.run(["tools", "forced"]), "SERVER_CONNECTION_FAILED", /404/);
  assertFails(await box.run(["tools", `${url}/nothing`]), "SERVER_CONNECTION_FAILED", /Streamable HTTP: .*404.*\n.*SSE: .*404/);
});
