import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertFails, root, sandbox } from "../support/sandbox.js";
import { freePort, listen } from "../support/servers.js";

const text = { type: "string" };
const parameter = (name, place, more) => ({ name, in: place, schema: text, ...more });
const body = (type, schema) => ({ required: true, content: { [type]: { schema } } });
const object = (properties) => ({ type: "object", properties });

const paths = {
  "/items/{id}": {
    parameters: [parameter("id", "path", { required: true })],
    get: {
      operationId: "items/get",
      tags: ["items"],
      parameters: [
        parameter("tags", "query", { explode: false, schema: { type: "array", items: text } }),
        parameter("filter", "query", { style: "deepObject", schema: object({ eq: text }) }),
        parameter("timeout", "query"),
        parameter("X-Trace", "header"),
      ],
    },
    put: { operationId: "put", requestBody: body("application/json", object({ id: { type: "number" } })) },
    post: { operationId: "append", requestBody: body("application/json", { type: "array", items: { type: "number" } }) },
  },
  "/items": { get: { operationId: "list" }, post: { operationId: "create" }, delete: { operationId: "clear" } },
  "/files": {
    put: { operationId: "raw", requestBody: body("application/octet-stream", { ...text, format: "binary" }) },
    post: {
      operationId: "upload",
      requestBody: body("multipart/form-data", object({ note: text, photo: { ...text, format: "binary" } })),
    },
  },
};
const document = (more) => ({ openapi: "3.0.3", info: { title: "Items", version: "1" }, paths, ...more });

/** A service that records requests. `answer(request, response)` returns something truthy if it has answered. */
async function service(t, answer = () => false) {
  const seen = [];
  const origin = await listen(t, async (request, response) => {
    const { method, url, headers } = request;
    seen.push({ method, url, headers, body: Buffer.concat(await request.toArray()) });
    if (!answer(request, response)) response.writeHead(200, { "content-type": "application/json" }).end('{"n":1.10}');
  });
  return { origin, seen };
}

/** Adds the document, which names the service as its server, as "api". */
async function setUp(t, { answer, options = [], more } = {}) {
  const box = sandbox(t);
  const { origin, seen } = await service(t, answer);
  box.write("api.json", document({ servers: [{ url: `${origin}/v1` }], ...more }));
  const added = await box.ok(["server", "add", "api", "--openapi", "api.json", ...options]);
  return { box, origin, seen, added };
}

const errorOf = (result) => JSON.parse(result.stderr).error;
const snapshots = (box) => fs.readdirSync(box.path(".local/share/mcp-cli/openapi"));
const bearer = ["--header", "Authorization: Bearer s3cret-token"];

test("flags become a request, and the answer an envelope", async (t) => {
  const { box, seen } = await setUp(t);
  const flags = "--id a/b?c --tags a --tags b --filter.eq x --timeout 5 --x-trace t".split(" ");
  const result = await box.ok(["api", "items/get", ...flags]);
  assert.equal(seen[0].url, "/v1/items/a%2Fb%3Fc?tags=a,b&filter%5Beq%5D=x&timeout=5");
  assert.equal(seen[0].headers["x-trace"], "t");
  assert.match(result.stdout, /"n": ?1\.10/);
  assert.deepEqual({ ...result.json.meta, durationMs: 0 }, { durationMs: 0, via: "direct", httpStatus: 200 });
  assert.equal(result.json.content, undefined);

  await box.ok(["api", "put", "--id", "7", "--body-id", "9007199254740993"]);
  await box.ok(["api", "append", "--id", "7", "--body", "[1.50]"]);
  const sent = seen.slice(1).map((request) => `${request.url} ${request.body}`);
  assert.deepEqual(sent, ['/v1/items/7 {"id":9007199254740993}', "/v1/items/7 [1.50]"]);
});

test("every command sees the operations, behind the entry's policy", async (t) => {
  const box = sandbox(t);
  const { origin, seen } = await service(t);
  box.write("specs/api.json", document());
  box.configure({ api: { openapi: "specs/api.json", baseUrl: origin, denyTools: ["create"] } });
  assert.match((await box.ok(["api", "-h"])).stdout, /items:\n {2}items\/get/);
  assert.match((await box.ok(["info", "api/items/get"])).stdout, /readOnlyHint/);
  assert.match((await box.ok(["grep", "uplo*"])).stdout, /upload/);
  assert.equal((await box.ok(["tools", "api"])).json.length, 7);
  assert.deepEqual((await box.ok(["resources", "api"])).json, []);
  assert.deepEqual((await box.ok(["call", "api", "list"])).json.structuredContent, { n: 1.1 });
  const input = '{"server":"api","tool":"items/get","arguments":{"id":"x"}}\n';
  assert.equal((await box.ok(["batch"], { input })).json.meta.httpStatus, 200);
  const env = { MCP_CLI_LINE: "mcp-cli api items/get --ta" };
  assert.match((await box.ok(["completion", "fish"], { env })).stdout, /^--tags/);
  assertFails(await box.run(["--daemon", "api"]), "INVALID_TARGET");
  assertFails(await box.run(["api", "create"]), "TOOL_DISABLED");
  assertFails(await box.run(["api", "clear"]), "AMBIGUOUS_COMMAND");
  assertFails(await box.run(["api", "lost"]), "TOOL_NOT_FOUND", /list/);
  assertFails(await box.run(["call", "api", "list", '{"limt":1}']), "INVALID_ARGUMENT", /limt/);
  assert.equal(seen.length, 2);
});

test("bytes travel unchanged in both directions", async (t) => {
  const bytes = Buffer.from(Array.from({ length: 512 }, (_, i) => i % 256));
  const answer = (request, response) => response.writeHead(200, { "content-type": "application/zip" }).end(bytes);
  const { box, seen } = await setUp(t, { answer });
  box.write("cat.png", bytes);
  await box.ok(["api", "raw", "--body", "cat.png"]);
  await box.ok(["api", "raw", "--body-file", "cat.png"]);
  assert.deepEqual([seen[0].body, seen[1].body], [bytes, bytes]);

  const { data } = (await box.ok(["api", "upload", "--photo", "cat.png", "--note", "é", "--save", "out"])).json;
  assert.deepEqual(fs.readFileSync(path.resolve(box.home, data[0].resource.path)), bytes);
  const form = await new Response(seen[2].body, { headers: seen[2].headers }).formData();
  const photo = form.get("photo");
  assert.deepEqual([form.get("note"), photo.name, photo.type], ["é", "cat.png", "image/png"]);
  assert.deepEqual(Buffer.from(await photo.arrayBuffer()), bytes);
  assertFails(await box.run(["api", "raw", "--body", "missing"]), "FILE_NOT_FOUND");
});

test("data is the parsed body or its text, and a failure carries the service's message", async (t) => {
  let reply;
  const answer = (request, response) => response.writeHead(reply[0], { "content-type": reply[1] }).end(reply[2]);
  const { box, seen } = await setUp(t, { answer });
  const json = "application/json";
  const successes = [[200, json, '\uFEFF "a"', "a"], [200, json, "{oops", "{oops"], [200, "text/csv", "a,é", "a,é"], [204, json, "", null]];
  for (reply of successes) assert.deepEqual((await box.ok(["api", "list"])).json.data, reply[3]);

  const codes = { 401: "AUTH_REQUIRED", 403: "AUTH_REQUIRED", 404: "NOT_FOUND", 422: "EXECUTION_ERROR", 503: "EXECUTION_ERROR" };
  seen.length = 0;
  for (const [status, code] of Object.entries(codes)) {
    reply = [Number(status), json, '{"error":{"message":"no luck"}}'];
    const error = errorOf(await box.run(["api", "create"]));
    assert.deepEqual([error.code, error.details.httpStatus, error.details.message], [code, reply[0], "no luck"]);
  }
  assert.equal(seen.length, 5);
});

test("only GET and a refused request are sent again", async (t) => {
  let script;
  const answer = (request, response) => {
    const step = script.shift();
    return step === "drop" ? request.socket.destroy() : step && response.writeHead(step, { location: "/v1/done" }).end();
  };
  const { box, seen } = await setUp(t, { answer });
  const run = async (tool, ...steps) => {
    [script, seen.length] = [steps, 0];
    const result = await box.run(["api", tool]);
    return [result.code ? errorOf(result).code : "ok", seen.map(({ method }) => method).join()];
  };
  assert.deepEqual(await run("list", "drop", 503), ["ok", "GET,GET,GET"]);
  assert.deepEqual(await run("create", 429), ["ok", "POST,POST"]);
  assert.deepEqual(await run("create", "drop"), ["OUTCOME_UNKNOWN", "POST"]);
  assert.deepEqual(await run("create", 301, 200), ["REDIRECT_REFUSED", "POST,GET"]);
  assert.deepEqual(await run("create", 303, 429), ["EXECUTION_ERROR", "POST,GET"]);
});

test("credentials are read at each call and shown nowhere", async (t) => {
  const securitySchemes = { key: { type: "apiKey", in: "query", name: "k" }, login: { type: "http", scheme: "basic" } };
  const options = ["--credential", "key=${KEY}", "--credential", "login=me:${KEY}", "-H", "X-Extra: ${KEY}"];
  const answer = (request, response) => response.writeHead(400).end(JSON.stringify([request.url, request.headers].join()) + request.headers.authorization);
  const { box, seen } = await setUp(t, { answer, options, more: { components: { securitySchemes } } });
  await box.ok(["api", "list", "-h"]);
  assertFails(await box.run(["api", "list"]), "MISSING_ENV_VAR", /KEY/);

  const env = { KEY: "hunter two" };
  const basic = btoa("me:hunter two");
  const preview = await box.ok(["api", "list", "--preview"], { env });
  assert.equal(preview.json.headers.Authorization, "Basic ***");
  assert.equal(seen.length, 0);
  const failed = await box.run(["--log-level", "debug", "api", "list"], { env });
  assert.deepEqual([seen[0].url, seen[0].headers.authorization], ["/v1/items?k=hunter%20two", `Basic ${basic}`]);
  assert.doesNotMatch(preview.stdout + failed.stderr, new RegExp(`hunter|${basic}`));
  assertFails(await box.run(["server", "add", "b", "--openapi", "api.json", "--credential", "ky=1"]), "INVALID_ARGUMENT", /key, login/);
});

test("credentials follow no redirect and no refreshed document to another origin", async (t) => {
  const other = await service(t);
  const answer = (request, response) => response.writeHead(307, { location: `${other.origin}/moved` }).end();
  const { box, seen, origin, added } = await setUp(t, { answer, options: bearer });
  assert.ok(added.stdout.includes(`only to ${origin}`));
  box.configure({ written: { openapi: "api.json", headers: { Authorization: "Bearer s3cret-token" } } });
  for (const name of ["api", "written"]) await box.ok([name, "list"]);
  box.write("api.json", document({ servers: [{ url: other.origin }] }));
  for (const name of ["api", "written", "written"]) await box.ok([name, "list", "--refresh"]);
  assert.deepEqual(seen.map(({ headers }) => headers.authorization), ["Bearer s3cret-token", "Bearer s3cret-token"]);
  assert.deepEqual(other.seen.map(({ headers }) => headers.authorization), Array(5).fill(undefined));
});

test("a credential in a form is not redirected to another origin", async (t) => {
  const other = await service(t);
  const answer = (request, response) => response.writeHead(307, { location: other.origin }).end();
  const { box, seen } = await setUp(t, { answer, options: ["--credential", "note=s3cret"] });
  assertFails(await box.run(["api", "upload"]), "REDIRECT_REFUSED");
  assert.match(String(seen[0].body), /s3cret/);
  assert.equal(other.seen.length, 0);
});

test("the snapshot changes only on a refresh that succeeds, and goes with its entry", async (t) => {
  const { box } = await setUp(t);
  const names = async (...options) => (await box.ok(["tools", "api", ...options, "--select", "[*].name"])).json;
  box.write("api.json", document({ paths: { "/new": { get: {} } } }));
  await box.run(["grep", "nothing-matches"]);
  assert.equal((await names()).length, 8);
  assert.deepEqual(await names("--refresh"), ["get_new"]);

  box.write("api.json", '{"openapi": "3.0.3",\n "paths": {');
  assertFails(await box.run(["--refresh", "api", "-h"]), "INVALID_OPENAPI", /line 2.*snapshot is kept/);
  assertFails(await box.run(["server", "add", "api", "--force", "--openapi", "api.json"]), "INVALID_OPENAPI");
  assert.deepEqual(await names(), ["get_new"]);

  box.write("api.json", document());
  box.write(`.local/share/mcp-cli/openapi/${snapshots(box)[0]}`, "damaged");
  assertFails(await box.run(["tools", "api"]), "INVALID_OPENAPI", /--refresh/);
  assert.equal((await names("--refresh")).length, 8);
  assertFails(await box.run(["api", "list"]), "CONFIG_MISSING_FIELD", /--base-url/);
  await box.ok(["server", "remove", "api"]);
  assert.deepEqual(snapshots(box), []);
});

const referring = (...references) => ({
  servers: [{ url: "/app" }],
  paths: Object.fromEntries(references.map(($ref, i) => [`/${i}`, { get: { parameters: [{ $ref }] } }])),
});
const part = "name: q\nin: query\nschema: {type: string}\n";

test("a document from a URL brings the files on its origin and resolves its servers", async (t) => {
  const box = sandbox(t);
  const other = await service(t);
  let partStatus = 200;
  const { origin, seen } = await service(t, ({ url }, response) => {
    if (url === "/docs/api.json") return response.end(JSON.stringify(document(referring("parts/q.yaml", `${other.origin}/q.yaml`))));
    if (url === "/docs/parts/q.yaml") return response.writeHead(partStatus).end(part);
  });
  const added = await box.run(["server", "add", "api", "--openapi", `${origin}/docs/api.json`, ...bearer]);
  assert.equal(added.code, 0);
  assert.match(added.stderr, /get_1 cannot be used.*another origin/);
  assert.deepEqual(seen.map(({ headers }) => headers.authorization), [undefined, undefined]);

  partStatus = 503;
  assertFails(await box.run(["--refresh", "api", "-h"]), "HTTP_ERROR", /503/);
  await box.ok(["api", "get_0", "--q", "1"]);
  assert.deepEqual([seen.at(-1).url, seen.at(-1).headers.authorization], ["/app/0?q=1", "Bearer s3cret-token"]);
  assertFails(await box.run(["api", "get_1"]), "INVALID_OPENAPI", /q\.yaml/);
  assert.equal(other.seen.length, 0);
});

test("a local document brings the files beside it and no others", async (t) => {
  const box = sandbox(t);
  box.write("my specs/parts/a b.yaml", part);
  const outside = box.write("outside.yaml", part);
  const references = ["parts/a%20b.yaml", "../outside.yaml", "%2E%2E/outside.yaml", "link.yaml", outside];
  fs.symlinkSync(outside, box.path("my specs/link.yaml"));
  box.write("my specs/api.json", document(referring(...references)));
  const added = await box.run(["server", "add", "api", "--openapi", "my specs/api.json"]);
  assert.equal(added.stderr.match(/outside the document's folder/g).length, 4);
  assert.match(added.stdout, /--base-url/);
  fs.rmSync(box.path("my specs"), { recursive: true });
  assert.match((await box.ok(["api", "get_0", "-h"])).stdout, /--q <string>/);
  assertFails(await box.run(["api", "get_0"]), "CONFIG_MISSING_FIELD", /only \/app.*--base-url/);
});

test("a file that is not OpenAPI adds nothing", async (t) => {
  const box = sandbox(t);
  const add = (file) => box.run(["server", "add", "api", "--openapi", file]);
  assertFails(await add(box.write("package.json", { name: "x" })), "INVALID_OPENAPI", /no "openapi" or "swagger"/);
  assertFails(await add(box.write("page", "<!doctype html>")), "INVALID_OPENAPI", /HTML/);
  assertFails(await add("missing.yaml"), "FILE_NOT_FOUND");
  assert.equal(box.read(".config/mcp/mcp_servers.json"), "");
});

test("the walk-through runs as written", async (t) => {
  const box = sandbox(t);
  const port = String(await freePort());
  const read = (name) => fs.readFileSync(path.join(root, "examples", name), "utf8").replaceAll("8123", port);
  for (const name of ["notes/openapi.yaml", "notes/server.mjs"]) box.write(name, read(name));
  const [start, ...steps] = [...read("README.md").matchAll(/```sh\n(.*?)```/gs)].map((match) => match[1]);
  const wait = `trap 'kill $! 2>/dev/null || :' EXIT; until (: </dev/tcp/127.0.0.1/${port}) 2>/dev/null; do sleep 0.05; done\n`;
  const result = await box.shell(`set -e\n${start}${wait}${steps.join("")}`);
  assert.deepEqual([result.code, result.stderr], [0, ""]);
  assert.match(result.stdout, /^"Buy milk"$[^]*"httpStatus": ?204/m);
});
