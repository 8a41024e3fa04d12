// A server for both eras, on the official TypeScript SDK. It speaks stdio, or
// Streamable HTTP if PORT is set.
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { McpServer, acceptedContent, createMcpHandler, inputRequired } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const say = (text) => ({ content: [{ type: "text", text }] });

function build() {
  const server = new McpServer({ name: "dual-era", version: "2.0.0" });
  server.registerTool(
    "add",
    {
      inputSchema: z.object({ a: z.number(), b: z.number(), unit: z.string().meta({ "x-mcp-header": "Unit" }) }),
      outputSchema: z.object({ sum: z.number() }),
    },
    ({ a, b, unit }) => ({ ...say(`${a + b} ${unit}`), structuredContent: { sum: a + b } }),
  );
  server.registerTool("greet", { inputSchema: z.object({}) }, (_, ctx) => {
    const who = acceptedContent(ctx.mcpReq.inputResponses, "who");
    if (who) return say(`Hello, ${who.name}`);
    const form = { message: "Who are you?", requestedSchema: z.object({ name: z.string() }) };
    return inputRequired({ inputRequests: { who: inputRequired.elicit(form) } });
  });
  server.registerTool("grow", { inputSchema: z.object({}) }, () => {
    server.registerTool("grown", {}, () => say("new"));
    web?.notify.toolsChanged();
    return say("done");
  });
  return server;
}

const web = process.env.PORT ? createMcpHandler(build) : undefined;
if (web) {
  createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const body = method === "POST" ? Readable.toWeb(incoming) : undefined;
    const response = await web.fetch(new Request(`http://${headers.host}${incoming.url}`, { method, headers, body, duplex: "half" }));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    for await (const chunk of response.body ?? []) outgoing.write(chunk);
    outgoing.end();
  }).listen(Number(process.env.PORT), "127.0.0.1");
} else {
  serveStdio(build);
}
