// Preloaded into third-party servers, which would otherwise listen on every interface.

import { webcrypto } from "node:crypto";
import net from "node:net";

// They expect this global, which Node.js 18 lacks.
globalThis.crypto ??= webcrypto;

// Giving listen() a host would make it bind later, and some servers read their port at once.
const bind = net.Server.prototype._listen2;
net.Server.prototype._listen2 = function (address, port, family, ...rest) {
  const needsHost = !address && port >= 0;
  return needsHost ? bind.call(this, "127.0.0.1", port, 4, ...rest) : bind.call(this, address, port, family, ...rest);
};
