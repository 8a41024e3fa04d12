// Preload (node --require) that keeps a published peer's TCP servers on
// 127.0.0.1. Left alone, several listen on every interface.
const { Server } = require("node:net");

const host = "127.0.0.1";
const listen = Server.prototype.listen;

Server.prototype.listen = function (...args) {
  const [first] = args;
  const callbacks = args.filter((arg) => typeof arg === "function");
  if (first && typeof first === "object") {
    return "port" in first ? listen.call(this, { ...first, host }, ...callbacks) : listen.apply(this, args);
  }
  if (typeof first === "string" && Number.isNaN(Number(first))) {
    return listen.apply(this, args); // a socket file
  }
  const port = typeof first === "function" ? 0 : Number(first ?? 0);
  // Naming a host makes Node bind only after a lookup, but peers read address()
  // straight after listen(0). This is the step that listen ends in, done at once.
  for (const callback of callbacks) this.once("listening", callback);
  this._listen2(host, port, 4);
  return this;
};
