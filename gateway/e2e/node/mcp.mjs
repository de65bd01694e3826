// Usage: node mcp.mjs sdk|client|client-2026 SITE (URL | COMMAND)
import assert from "node:assert/strict";

const [kind, site, target] = process.argv.slice(2);
const { Client, StreamableHTTPClientTransport, StdioClientTransport } =
  kind === "sdk"
    ? {
        ...(await import("@modelcontextprotocol/sdk/client/index.js")),
        ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
        ...(await import("@modelcontextprotocol/sdk/client/stdio.js")),
      }
    : { ...(await import("@modelcontextprotocol/client")), ...(await import("@modelcontextprotocol/client/stdio")) };

const client = new Client({ name: "e2e", version: "1" }, kind === "client-2026" ? { versionNegotiation: { mode: "auto" } } : {});
await client.connect(
  target.startsWith("http")
    ? new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers: { Authorization: `Bearer ${process.env.PORTHOLE_TOKEN}` } } })
    : new StdioClientTransport({ command: target, args: ["stdio"], env: process.env, stderr: "ignore" }),
);
if (kind === "client-2026") assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");

const call = (name, args, options) =>
  kind === "sdk" ? client.callTool({ name, arguments: args }, undefined, options) : client.callTool({ name, arguments: args }, options);
const structured = process.env.PORTHOLE_MCP_STRUCTURED === "true";

const { tools } = await client.listTools();
for (const tool of tools) {
  assert.equal(tool.annotations.readOnlyHint, tool.name !== "crawl");
  assert.match(tool.icons[0].src, /^data:image\/svg/);
  assert.equal("outputSchema" in tool, structured);
}

// With output schemas on, the client checks each answer against its schema.
const calls = {
  search: [{ query: "lighthouse", max_results: "3" }, /Gullrock lighthouse/],
  fetch: [{ url: `${site}/article` }, /first lit in 1874/],
  research: [{ query: "when was the lamp first lit" }, /first lit in 1874/],
  crawl: [{ url: site }, /\/article/],
  suggest: [{ query: "light" }, /lighthouse/],
  engines: [{}, /stub/],
};
for (const { name } of tools) {
  const answer = await call(name, calls[name][0]);
  assert.match(answer.content[0].text, calls[name][1]);
  assert.ok(!answer.isError);
  assert.equal("structuredContent" in answer, structured);
}

for (const [name, args, text] of [
  ["fetch", { url: "file:///etc/hosts" }, /Only http and https/],
  ["fetch", { link_to_read: "x" }, /Unknown argument ignored: "link_to_read"/],
  ["search", { query: "outage" }, /engines_failed/],
]) {
  const answer = await call(name, args);
  assert.ok(answer.isError);
  assert.match(answer.content[0].text, text);
}

const picture = await call("fetch", { url: `${site}/picture` });
assert.equal(picture.content[1].mimeType, "image/png");

const steps = [];
const batch = await call("fetch", { urls: [`${site}/article`, `${site}/held`], timeout_ms: 1500 }, { onprogress: (p) => steps.push(p) });
assert.ok(!batch.isError);
assert.deepEqual([steps[0].progress, steps[0].total], [1, 2]);

await client.close();
