// Preloaded into third-party servers, which would otherwise listen on every interface.

import net from "node:net";

const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (port, ...rest) {
  const needsHost = /^\d+$/.test(port) && typeof rest[0] !== "string";
  return needsHost ? listen.call(this, Number(port), "127.0.0.1", ...rest) : listen.call(this, port, ...rest);
};
