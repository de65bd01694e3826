// Usage: node vendors.mjs GATEWAY SITE
import assert from "node:assert/strict";
import Firecrawl from "@mendable/firecrawl-js";
import { tavily } from "@tavily/core";

const [gateway, site] = process.argv.slice(2);
const apiKey = process.env.PORTHOLE_TOKEN;
const article = `${site}/article`;

{
  const client = tavily({ apiKey, apiBaseURL: `${gateway}/tavily/` });
  const plain = await client.search("lighthouse", { includeAnswer: false, timeRange: "w", includeUsage: true });
  assert.deepEqual([plain.results[0].url, plain.results[0].score, plain.results[0].rawContent], [article, 1, null]);
  assert.deepEqual(plain.images, []);

  const deep = await client.search("when was the lamp lit", { searchDepth: "advanced", chunksPerSource: 1, includeRawContent: "text", includeImages: true });
  assert.match(deep.results[0].content, /1874/);
  assert.ok(deep.results[0].content.length <= 500);
  assert.match(deep.results[0].rawContent, /^History\n\nThe lamp/);
  assert.equal(deep.images[0].url, `${site}/picture`);

  const pages = await client.extract([`${article}#x`, `${site}/missing`, gateway], { extractDepth: "advanced" });
  assert.equal(pages.results[0].url, `${article}#x`);
  assert.match(pages.results[0].rawContent, /## History/);
  assert.deepEqual(pages.failedResults.map((f) => f.error.split(":")[0]), ["not_found", "private_address"]);

  await assert.rejects(client.search("x", { includeAnswer: true }), /does not support the option "include_answer"/);
  await assert.rejects(client.search("x", { startDate: "2026-01-01" }), /start_date/);
  await assert.rejects(client.search("x", { maxResults: 21 }), /past its limit/);
  await assert.rejects(client.search("outage"), /engines_failed/);
  await assert.rejects(client.crawl(site), /serves only/);
  await assert.rejects(tavily({ apiKey: "wrong", apiBaseURL: `${gateway}/tavily` }).search("x"), /wrong or was revoked/);
}

{
  const client = new Firecrawl({ apiKey, apiUrl: `${gateway}/firecrawl` });
  const page = await client.scrape(article, { formats: ["markdown", { type: "html" }, "links"], maxAge: 0 });
  assert.match(page.markdown, /1874/);
  assert.match(page.html, /<h2>History<\/h2>/);
  assert.deepEqual(page.links, [`${site}/`, article]);
  assert.deepEqual([page.metadata.title, page.metadata.sourceURL, page.metadata.statusCode, page.warning], ["Gullrock lighthouse", article, 200, undefined]);
  assert.match((await client.scrape(article, { onlyMainContent: false })).markdown, /Home/);
  assert.equal((await client.scrape(article, { includeTags: ["h2"] })).markdown, "## History\n\n## Keepers");
  assert.match((await client.scrape(article, { formats: ["markdown", "rawHtml"], mobile: true })).warning, /"mobile".*"rawHtml"/);

  const found = await client.search("lighthouse", { sources: ["web", { type: "images" }], tbs: "qdr:w", country: "de", scrapeOptions: { formats: ["markdown"] } });
  assert.match(found.web[0].markdown, /1874/);
  assert.deepEqual([found.images[0].imageUrl, found.images[0].imageWidth], [`${site}/picture`, 8]);
  assert.match(found.warning, /"country"/);

  assert.deepEqual((await client.map(site, { search: "lighthouse", limit: 100000 })).links[0].url, article);
  await assert.rejects(client.map(site, { sitemap: "only" }), { status: 400, message: /"sitemap"/ });

  await assert.rejects(client.scrape(article, { formats: ["summary"] }), { status: 400 });
  await assert.rejects(client.scrape(article, { actions: [{ type: "wait", milliseconds: 1 }] }), { status: 400, message: /"actions"/ });
  await assert.rejects(client.scrape(gateway), { status: 403, code: "private_address" });
  await assert.rejects(client.scrape(`${site}/held`, { timeout: 1000 }), { status: 408 });
  await assert.rejects(client.search("outage"), { status: 500, code: "engines_failed" });
  await assert.rejects(new Firecrawl({ apiKey: "wrong", apiUrl: `${gateway}/firecrawl` }).scrape(article), { status: 401 });
}
