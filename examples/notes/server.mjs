// The service that openapi.yaml describes, on loopback. Usage: node server.mjs [PORT]

import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** @type {Map<number, {id: number, text: string, tags: string[]}>} */
const notes = new Map();
let lastId = 0;

/**
 * @param {import("node:http").IncomingMessage} request
 * @returns {Promise<[number, unknown?]>} The status and the body.
 */
async function answer(request) {
  if (request.headers.authorization !== "Bearer open-sesame") {
    return [401, { message: "The token is missing or wrong" }];
  }
  const url = new URL(request.url ?? "/", "http://localhost");
  const route = `${request.method} ${url.pathname}`;
  if (route === "GET /v1/notes") {
    const wanted = url.searchParams.getAll("tag");
    return [200, [...notes.values()].filter((note) => wanted.every((t) => note.tags.includes(t)))];
  }
  if (route === "POST /v1/notes") {
    const given = JSON.parse(await text(request));
    const note = { id: ++lastId, text: given.text, tags: given.tags ?? [] };
    notes.set(note.id, note);
    return [201, note];
  }
  const id = Number(/^DELETE \/v1\/notes\/(\d+)$/.exec(route)?.[1]);
  return notes.delete(id) ? [204] : [404, { message: "No such note" }];
}

const server = createServer(async (request, response) => {
  const [status, body] = await answer(request).catch((error) => [400, { message: error.message }]);
  response.writeHead(Number(status), { "content-type": "application/json" });
  response.end(JSON.stringify(body));
});
server.listen(Number(process.argv[2] ?? 8123), "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Listening on http://127.0.0.1:${port}`);
});
