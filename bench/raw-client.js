// @ts-check
// The least that a client can do, as the floor for timings: it writes prepared lines to a stdio
// server and counts the replies without parsing them.

import { spawn } from "node:child_process";
import { once } from "node:events";

/** @param {number} id @param {string} method @param {object} params */
export const request = (id, method, params) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;

/** The milliseconds that `work` takes. @param {() => Promise<unknown>} work */
export async function elapsed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export class RawClient {
  #child;
  #due = 0;
  #resolve = () => {};

  /** @param {{command: string, args: string[]}} entry @param {import("./harness.js").Bench} bench */
  constructor({ command, args }, { box }) {
    this.#child = spawn(command, args, { cwd: box.home, env: box.env, stdio: ["pipe", "pipe", "ignore"] });
    this.#child.stdout.on("data", (/** @type {Buffer} */ chunk) => {
      for (let end = -1; (end = chunk.indexOf(10, end + 1)) >= 0; ) {
        const isNotification = chunk.subarray(Math.max(0, end - 40), end).includes("list_changed");
        if (!isNotification && --this.#due === 0) this.#resolve();
      }
    });
  }

  /** Writes the text and waits for that many replies. @param {string} text @returns {Promise<void>} */
  exchange(text, replies = 1) {
    this.#due = replies;
    this.#child.stdin.write(text);
    return new Promise((resolve) => (this.#resolve = resolve));
  }

  async initialize() {
    const clientInfo = { name: "raw", version: "1" };
    await this.exchange(request(0, "initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo }));
    this.#child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
    return this;
  }

  async close() {
    this.#child.stdin.end();
    await once(this.#child, "close");
  }
}
