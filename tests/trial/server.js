// The trial's server. It appends each execution's tag to executions.log before it answers, and its
// pid to servers.log. With a port it serves Streamable HTTP, in JSON or as an event stream.

import fs from "node:fs";
import http from "node:http";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

process.chdir(process.argv[2]);
const executions = fs.openSync("executions.log", "a");

async function answer({ id, method, params }) {
  const results = {
    initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "trial", version: "1" } },
    "tools/list": { tools: [{ name: "work", inputSchema: { type: "object", properties: { tag: {}, ms: {}, size: {} } } }] },
  };
  if (method === "tools/call") {
    const { tag, ms, size } = params.arguments;
    fs.writeSync(executions, `${tag}\n`);
    if (ms) await sleep(ms);
    results[method] = { content: [{ type: "text", text: tag.padEnd(size, ".") }] };
  }
  const outcome = results[method] ? { result: results[method] } : { error: { code: -32601, message: "Method not found" } };
  return JSON.stringify({ jsonrpc: "2.0", id, ...outcome });
}

async function serve(request, response) {
  const body = await request.toArray().then(Buffer.concat, () => "");
  if (request.method !== "POST" || !body.length) return response.writeHead(405).end();
  const message = JSON.parse(body);
  if (message.id === undefined) return response.writeHead(202).end();
  if (message.id % 2) return response.writeHead(200, { "content-type": "application/json" }).end(await answer(message));
  response.writeHead(200, { "content-type": "text/event-stream" }).write(": working\n\n");
  response.end(`data: ${await answer(message)}\n\n`);
}

if (process.env.PORT) {
  http.createServer(serve).listen(process.env.PORT, "127.0.0.1");
} else {
  fs.appendFileSync("servers.log", `${process.pid}\n`);
  readline.createInterface({ input: process.stdin }).on("line", async (line) => {
    const message = JSON.parse(line);
    if (message.id !== undefined) console.log(await answer(message));
  });
}
