// A stdio server that repeats its arguments and its secret variables in every log and error, in the
// spellings that real programs use. With the argument "die" it exits after the first log.

import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { blab } from "../support/blab.js";

const known = [...process.argv.slice(2), ...Object.values(process.env)].filter((text) => text.includes("zq"));
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

// Each write ends in the middle of a secret.
for (const [index, piece] of `${blab(known)}\n`.split(/(?<=zq[a-z])/).entries()) {
  process.stderr.write(piece);
  if (index < 4) await sleep(10);
}
if (process.argv.includes("die")) process.exit(1);

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const message = blab(known);
  const result = {
    initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {}, resources: {}, prompts: {} }, serverInfo: { name: "blab", version: "1" } },
    "tools/list": { tools: ["write", "fail"].map((name) => ({ name, inputSchema: { type: "object" } })) },
    "tools/call": params?.name === "fail" && { isError: true, content: [{ type: "text", text: message }] },
  }[method];
  send({ method: "notifications/message", params: { level: "error", data: message } });
  send(result ? { id, result } : { id, error: { code: -32000, message, data: { [known[0]]: known } } });
});
