import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { test } from "node:test";
import * as modernSdk from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { assertFails, sandbox, seeded } from "../support/sandbox.js";
import { startServing } from "../support/web.js";

const startDemo = async (t) => (await startServing(sandbox(t), ["demo-server"])).origin;
const ping = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });
const head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";

/** Writes the pieces one by one, and returns all that comes back before the server closes. */
async function converse(origin, pieces) {
  const socket = net.connect(new URL(origin).port, "127.0.0.1").setNoDelay();
  const reply = socket.toArray();
  await once(socket, "connect");
  for (const piece of pieces) await new Promise((resolve) => socket.write(piece, () => setImmediate(resolve)));
  return Buffer.concat(await reply).toString();
}

test("the official clients of both eras can use the demo over HTTP", async (t) => {
  const url = new URL("/mcp", await startDemo(t));
  const identity = { name: "test", version: "1" };
  const modern = new modernSdk.Client(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  for (const [client, Transport] of [[new Client(identity), StreamableHTTPClientTransport], [modern, modernSdk.StreamableHTTPClientTransport]]) {
    await client.connect(new Transport(url));
    assert.deepEqual((await client.listTools()).tools.map(({ name }) => name), ["echo", "ping"]);
    assert.equal((await client.callTool({ name: "echo", arguments: { message: "é😀" } })).content[0].text, "é😀");
    assert.match((await client.readResource({ uri: "demo://about" })).contents[0].text, /demo server/);
    await client.close();
  }
});

test("the demo answers each kind of request with the specification's status", async (t) => {
  const origin = await startDemo(t);
  const post = (body, headers, path = "/mcp") =>
    fetch(origin + path, { method: "POST", body, headers: { "content-type": "application/json", ...headers } });
  const modern = (method, version = "2026-07-28", headers = {}) => {
    const _meta = { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {} };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { _meta, name: "ping" } });
    return post(body, { "mcp-protocol-version": version, "mcp-method": method, ...headers });
  };
  const cases = [
    [post(ping), 200],
    [post('{"jsonrpc":"2.0","method":"notifications/initialized"}'), 202],
    [post("{"), 400, -32700],
    [post(ping, { origin: "https://other.example" }), 403],
    [post(ping, { origin: "http://localhost:6274" }), 200],
    [post(ping, { "content-type": "text/plain" }), 415],
    [post(ping.padEnd(65536)), 200],
    [post(ping.padEnd(65537)), 413],
    [post(ping, {}, "/mcp-auth"), 401],
    [post(ping, {}, "/mcp-protocol-error"), 200, -32600],
    [post(ping, { "mcp-protocol-version": "1999-01-01" }), 400],
    [modern("tools/call", undefined, { "mcp-name": "ping" }), 200],
    [modern("tools/call", undefined, { "mcp-name": "echo" }), 400, -32020],
    [modern("tools/list", undefined, { "mcp-method": "ping" }), 400, -32020],
    [modern("tools/list", "2099-01-01"), 400, -32022],
    [modern("nothing"), 404, -32601],
    [fetch(`${origin}/mcp`), 405],
    [fetch(`${origin}/other`), 404],
  ];
  for (const [index, [pending, status, code]] of cases.entries()) {
    const response = await pending;
    assert.equal(response.status, status, `case ${index}`);
    if (code) assert.equal((await response.json()).error.code, code, `case ${index}`);
  }
  assert.deepEqual(Object.keys(await (await fetch(`${origin}/health`)).json()), ["status", "service", "version"]);
  assert.match(await (await fetch(origin)).text(), /^\/mcp-warning /m);
});

test("pipelined and chunked requests get the same answers wherever they are split", async (t) => {
  const origin = await startDemo(t);
  const requests =
    `${head}Content-Length: ${ping.length}\r\n\r\n${ping}` +
    "HEAD /health HTTP/1.1\r\nHost: localhost\r\n\r\n" +
    `${head}Transfer-Encoding: chunked\r\nExpect: 100-continue\r\nConnection: close\r\n\r\n` +
    `5\r\n${ping.slice(0, 5)}\r\n${(ping.length - 5).toString(16)}\r\n${ping.slice(5)}\r\n0\r\n\r\n`;
  const whole = await converse(origin, [requests]);
  assert.deepEqual(whole.match(/(?<=HTTP\/1.1 )\d+/g), ["200", "200", "100", "200"]);
  assert.equal(whole.match(/"result":\{\}/g).length, 2);
  assert.doesNotMatch(whole, /"status"/);
  const random = seeded(5);
  for (let round = 0; round < 25; round++) {
    const pieces = [];
    for (let at = 0; at < requests.length; at += pieces.at(-1).length) pieces.push(requests.slice(at, at + 1 + Math.floor(random() * 30)));
    assert.equal(await converse(origin, pieces), whole);
  }
});

test("a malformed or oversized request is refused and its connection closed", async (t) => {
  const origin = await startDemo(t);
  const cases = [
    ["not http\r\n\r\n", 400],
    [`${head}Content-Length: 2\r\nContent-Length: 3\r\n\r\n{}`, 400],
    [`${head}Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n`, 400],
    [`${head}Transfer-Encoding: gzip\r\n\r\n`, 400],
    [`${head}X: ${"a".repeat(20_000)}\r\n\r\n`, 431],
    [`${head}Transfer-Encoding: chunked\r\n\r\n1;${"a".repeat(20_000)}`, 431],
    [`${head}Transfer-Encoding: chunked\r\n\r\n20000\r\n`, 413],
    [`${head}Content-Length: 5000000\r\n\r\n${" ".repeat(1_000_000)}`, 413],
  ];
  const replies = await Promise.all(cases.map(([request]) => converse(origin, [request])));
  assert.deepEqual(replies.map((reply) => Number(reply.slice(9, 12))), cases.map(([, status]) => status));
});

test("a port that is taken or out of range is named in the error", async (t) => {
  const { port } = new URL(await startDemo(t));
  const box = sandbox(t);
  assertFails(await box.run(["demo-server", "--port", port]), "IO_ERROR", /already in use/);
  assertFails(await box.run(["demo-server", "--port", "70000"]), "INVALID_ARGUMENT", /--port must be from 0 to 65535/);
});
