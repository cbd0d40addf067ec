// A stdio server that misbehaves as told by the JSON object in its first argument.

import { spawn } from "node:child_process";
import fs from "node:fs";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const behaviour = JSON.parse(process.argv[2] ?? "{}");
const send = (message) => process.stdout.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
const text = (value) => ({ content: [{ type: "text", text: typeof value === "string" ? value : JSON.stringify(value) }] });
const refuse = (code, message) => Promise.reject({ code, message });
const awaited = new Map();
let count = 0;

function ask(method, params) {
  const id = `ask-${awaited.size}`;
  send({ id, method, params });
  return new Promise((resolve) => awaited.set(id, resolve));
}

const tools = {
  echo: (args) => text(args),
  count: () => text(++count),
  whoami: () => text({ pid: process.pid, cwd: process.cwd(), args: process.argv.slice(3), env: process.env }),
  sleep: ({ ms, tag = "awake" }) => sleep(ms, text(tag)),
  big: ({ bytes }) => text("x".repeat(bytes)),
  give: (result) => result,
  // Answers with the request's own text, or with `literal`, where JSON.parse would round numbers.
  raw: ({ literal }, { id }, line) => {
    const result = literal ?? `{"content":[],"structuredContent":${line}}`;
    process.stdout.write(Buffer.from(`{"jsonrpc":"2.0","id":${id},"result":${result}}\n`, "latin1"));
  },
  fail: ({ say = "it broke" }) => ({ ...text(say), isError: true }),
  refuse: () => refuse(-32000, "not today"),
  block: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  noisy: (_, { id }) => (process.stdout.write(`sent: {"jsonrpc":"2.0","id":${id},"result":{}}\nworking...`), text("heard")),
  crash: () => process.exit(7),
  flaky: () => (fs.existsSync("crashed") ? text("recovered") : (fs.writeFileSync("crashed", ""), process.exit(7))),
  log: ({ say }) => (console.error(say), text("logged")),
  ask: async ({ method, params }) => text(await ask(method, params)),
  progress: async ({ steps, ms }, { params }) => {
    for (let progress = 1; progress <= steps; ++progress) {
      await sleep(ms);
      send({ method: "notifications/progress", params: { progressToken: params._meta.progressToken, progress, total: steps } });
    }
    return text("finished");
  },
  grow: ({ name, announce }) => {
    tools[name] = () => text("new");
    if (announce) send({ method: "notifications/tools/list_changed" });
    return text("grown");
  },
};

const definitions = () =>
  behaviour.tools ??
  Object.keys(tools).map((name) => ({
    name,
    description: `The ${name} tool`,
    inputSchema: { type: "object", properties: name === "count" ? {} : { x: true } },
    annotations: { readOnlyHint: name === "flaky" },
  }));

function listTools({ cursor } = {}) {
  if (behaviour.stuckCursor) return { tools: [], nextCursor: "same" };
  if (behaviour.endless) return { tools: [], nextCursor: `${Number(cursor ?? 0) + 1}` };
  if (!behaviour.paged) return { tools: definitions() };
  const page = cursor === undefined ? 0 : Number(cursor || 1);
  const nextCursor = page + 1 === definitions().length ? null : page === 0 ? "" : `${page + 1}`;
  return { tools: [definitions()[page]], nextCursor };
}

const methods = {
  initialize: () => ({
    protocolVersion: behaviour.version ?? "2025-11-25",
    capabilities: behaviour.capabilities ?? { tools: { listChanged: true }, resources: {} },
    serverInfo: { name: "scripted", version: "1" },
    instructions: behaviour.instructions,
  }),
  "server/discover": () => {
    if (behaviour.probe === "die") process.exit(1);
    return behaviour.probe ? undefined : refuse(-32601, "Method not found");
  },
  "tools/list": ({ params }) => listTools(params),
  "tools/call": (message, line) => {
    const tool = tools[message.params.name] ?? (behaviour.tools && tools.echo);
    return tool ? tool(message.params.arguments, message, line) : refuse(-32602, "Unknown tool");
  },
  "resources/list": () => ({ resources: ["open://a", "secret://vault/key"].map((uri) => ({ uri, name: uri })) }),
  "resources/read": ({ params }) => ({ contents: [{ uri: params.uri, text: "content" }] }),
};
for (const method of behaviour.without ?? []) delete methods[method];

fs.appendFileSync("received.jsonl", JSON.stringify({ method: "(start)", pid: process.pid }) + "\n");
if (behaviour.banner) console.log(`${behaviour.banner}\n[1,2]\n{"level":"info","id":1}\n`);
if (behaviour.noise) process.stderr.write("noise\n".repeat(behaviour.noise / 6));
if (behaviour.exit) (console.error(behaviour.say), process.exit(behaviour.exit));
if (behaviour.stubborn) {
  process.on("SIGTERM", () => fs.appendFileSync("received.jsonl", '{"method":"(term)"}\n'));
  setInterval(() => {}, 1000);
  const child = spawn("sh", ["-c", "trap '' TERM; sleep 60"], { stdio: "inherit" });
  fs.writeFileSync("grandchild", `${child.pid}`);
}

let probed = false;
const lines = readline.createInterface({ input: process.stdin });
lines.on("line", async (line) => {
  if (probed && behaviour.probe === "die later") process.exit(1);
  fs.appendFileSync("received.jsonl", line + "\n");
  const message = JSON.parse(line);
  probed ||= message.method === "server/discover";
  if (!message.method) return awaited.get(message.id)(message.result ?? message.error);
  if (message.id === undefined || behaviour.mute) return;
  try {
    const result = await (methods[message.method] ?? (() => refuse(-32601, "Method not found")))(message, line);
    if (result) process.stdout.write(JSON.stringify({ result, jsonrpc: "2.0", id: message.id }) + "\n");
  } catch (error) {
    send({ id: message.id, error });
  }
});
lines.on("close", async () => {
  if (behaviour.stubborn) return;
  if (behaviour.slowExit) {
    await sleep(behaviour.slowExit);
    console.error("saving");
    await sleep(20);
    fs.appendFileSync("received.jsonl", '{"method":"(saved)"}\n');
  }
  process.exit(0);
});
