// A stdio server that never leaves by itself, and neither does its child. The child holds a
// connection to the port in the first argument, so the test sees it end. The other arguments are
// what the tool "arguments" returns.

import { spawn } from "node:child_process";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const [port, ...rest] = process.argv.slice(2);
const stay = `process.on("SIGTERM", () => {}); require("net").connect(${port}, "127.0.0.1")`;
// On Windows, Node.js itself ends the children that are not detached.
spawn(process.execPath, ["-e", stay], { stdio: "ignore", detached: process.platform === "win32" });

const server = new McpServer({ name: "stubborn", version: "1" });
server.registerTool("arguments", {}, () => ({
  content: [{ type: "text", text: JSON.stringify(rest) }],
}));
server.registerTool("hang", {}, () => new Promise(() => {}));
await server.connect(new StdioServerTransport());
