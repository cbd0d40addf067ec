// Starts the commands that serve HTTP, and puts the demo behind TLS.

import http from "node:http";
import { sandbox, until } from "./sandbox.js";
import { certificate, listen } from "./servers.js";

/** Runs `mcp-cli ARGS --port 0` until the sandbox closes. Returns the child, with its `origin`. */
export async function startServing(box, args, options) {
  const child = box.start([...args, "--port", "0"], options);
  child.origin = (await until(() => /^Listening on (\S+)\n/.exec(child.output.stdout), `${args[0]} listens`))[1];
  return child;
}

/**
 * The demo behind a TLS proxy at `origin`, which lists the paths that it has `seen`, and a way to
 * start checkers that trust it. `intercept(request, response)` returns true if it has answered.
 */
export async function demoBehindTls(t, intercept = () => false) {
  const box = sandbox(t);
  const tls = certificate(box);
  const demo = await startServing(box, ["demo-server"]);
  const seen = [];
  const origin = await listen(t, async (request, response) => {
    seen.push(request.url);
    if (await intercept(request, response)) return;
    const { method, headers } = request;
    const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    request.pipe(http.request(demo.origin + request.url, { method, headers }, relay).on("error", () => response.destroy()));
  }, tls);
  const checker = (args = [], options) => startServing(box, ["web", "--allow-private", "--ca-file", tls.file, ...args], options);
  return { box, tls, origin, seen, checker };
}
