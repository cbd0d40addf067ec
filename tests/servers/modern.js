// A server on the TypeScript SDK 2.x, which speaks 2026-07-28. With "http" it listens on $PORT.

import http from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, acceptedContent, createMcpHandler, inputRequired } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const text = (value) => ({ content: [{ type: "text", text: value }] });
const tool = (description, shape) => ({ description, inputSchema: z.object(shape) });

function create() {
  const cacheHints = { "tools/list": { ttlMs: 600_000, cacheScope: "public" } };
  const server = new McpServer({ name: "modern", version: "1.0.0" }, { cacheHints });
  server.registerTool("echo", tool("Echoes", { message: z.string() }), ({ message }) => text(`Echo: ${message}`));

  const region = z.string().meta({ "x-mcp-header": "Region" });
  server.registerTool("route", tool("Needs a header", { region }), (args) => text(args.region));

  server.registerTool("deploy", tool("Asks first", {}), (_, context) => {
    const requestedSchema = z.object({ target: z.string(), replicas: z.number().int().default(2) });
    const answer = acceptedContent(context.mcpReq.inputResponses, "where");
    if (answer) return text(JSON.stringify(answer));
    return inputRequired({ inputRequests: { where: inputRequired.elicit({ message: "Where to?", requestedSchema }) } });
  });

  server.registerTool("grow", tool("Adds a tool", {}), () => {
    server.registerTool("sprout", tool("Is new", {}), () => text("new"));
    return text("grown");
  });
  return server;
}

if (process.argv[2] === "http") http.createServer(toNodeHandler(createMcpHandler(create))).listen(process.env.PORT, "127.0.0.1");
else serveStdio(create);
