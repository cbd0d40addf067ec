// Prism validates each request against the document. Its log has the verdict: the status cannot tell,
// since some operations document only failures.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { dataDirectory, needsData, root, sandbox, until } from "../support/sandbox.js";
import { accepts, freePort } from "../support/servers.js";

async function prism(t, file) {
  const port = await freePort();
  const program = path.join(root, "tests/node_modules/.bin/prism");
  const args = [program, "mock", file, "--host", "127.0.0.1", "--port", port, "--multiprocess=false"];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore"] });
  const mock = { origin: `http://127.0.0.1:${port}`, log: "" };
  child.stdout.on("data", (text) => (mock.log += text));
  t.after(() => child.kill("SIGKILL"));
  await until(() => accepts(port), "prism listens");
  return mock;
}

const formats = {
  date: "2024-01-02",
  "date-time": "2024-01-02T03:04:05Z",
  email: "a@example.com",
  uuid: "3be6453c-03eb-4357-ae5a-984a0e574a54",
  uri: "http://localhost/",
  "local-file": "upload.txt",
};

/** A value that fits a tool's schema, with its optional properties down to a small depth. */
function sample(schema, definitions, depth = 0) {
  const { $ref, allOf = [], anyOf = [], ...own } = schema;
  const parts = [...($ref ? [definitions[$ref.split("/").at(-1)]] : []), ...allOf, ...anyOf.slice(0, 1)];
  if (parts.length > 0) {
    const values = [...parts, ...(own.properties ? [own] : [])].map((part) => sample(part, definitions, depth));
    return values.reduce((a, b) => (a?.constructor === Object ? { ...a, ...b } : a));
  }
  if (schema.enum) return schema.enum[0];
  if (schema.pattern) return schema.examples?.[0];
  const type = [schema.type ?? "object"].flat()[0];
  if (type === "array") return [sample(schema.items ?? {}, definitions, depth + 1)];
  if (type !== "object") return { string: formats[schema.format] ?? "a b&é", boolean: true }[type] ?? schema.minimum ?? 1;
  const wanted = Object.entries(schema.properties ?? {}).filter(([key]) => depth < 2 || schema.required?.includes(key));
  return Object.fromEntries(wanted.map(([key, part]) => [key, sample(part, definitions, depth + 1)]));
}

const documents = {
  "petstore/petstore3.yaml": ["api_key=key", "petstore_auth=token"],
  "readme-examples/petstore2.json": ["api_key=key", "petstore_auth=token"],
  "museum/museum.yaml": ["MuseumPlaceholderAuth=user:password"],
  "netlify/netlify.yml": ["netlifyAuth=token"],
  "agent-protocol/agent-protocol.json": [],
};

for (const [name, credentials] of Object.entries(documents)) {
  test(`a validating mock accepts a request for every operation of ${name}`, needsData, async (t) => {
    const box = sandbox(t);
    const file = path.resolve(dataDirectory, "openapi", name);
    const options = credentials.flatMap((credential) => ["--credential", credential]);
    // Prism refuses every body of a Swagger operation that has no "consumes".
    const amended = fs.readFileSync(file, "utf8").replace('"swagger":', '"consumes": ["application/json"], $&');
    const mock = await prism(t, box.write(path.basename(file), amended));
    await box.ok(["server", "add", "api", "--openapi", file, "--base-url", mock.origin, ...options]);
    box.write("upload.txt", "some bytes");

    // Its answer to this one is a 101 that leads nowhere.
    const tools = (await box.ok(["tools", "api"])).json.filter((tool) => tool.name !== "open_thread_websocket_stream");
    const calls = tools.map(({ name: tool, inputSchema }) => {
      const values = { ...sample(inputSchema, inputSchema.$defs), accept: undefined };
      return JSON.stringify({ server: "api", tool, arguments: values });
    });
    await box.run(["batch"], { input: calls.join("\n"), env: { MCP_MAX_RETRIES: "0" } });
    const count = (pattern) => mock.log.match(pattern)?.length ?? 0;
    await until(() => count(/the validation rules|terminated with error/g) >= tools.length);
    assert.equal(count(/request passed the validation rules/g), tools.length, mock.log);
  });
}
