// Usage: node rerank.mjs GATEWAY
import assert from "node:assert/strict";
import { CohereClient, CohereClientV2 } from "cohere-ai";

const options = { token: process.env.PORTHOLE_TOKEN, baseUrl: process.argv[2] };
const query = "when was the lamp lit";
const documents = ["Gulls nest on the rock.", "", "The lamp was first lit in 1874.", "A lamp needs oil."];
const indexes = ({ results }) => results.map((result) => result.index);

const v1 = new CohereClient(options);
const all = await v1.rerank({ query, documents });
assert.deepEqual(indexes(all).slice(0, 2), [2, 3]);
assert.deepEqual(indexes(all).toSorted(), [0, 1, 2, 3]);
assert.ok(all.results.every(({ relevanceScore, document }) => relevanceScore >= 0 && relevanceScore <= 1 && !document));

const objects = documents.map((text, i) => ({ text, title: documents[3 - i] }));
const best = await v1.rerank({ model: "rerank-v3.5", query, documents: objects, topN: 1, returnDocuments: true });
assert.deepEqual(best.results.map((result) => result.document), [objects[2]]);
assert.deepEqual(indexes(await v1.rerank({ query, documents: objects, topN: 1, rankFields: ["title"] })), [1]);

const v2 = new CohereClientV2(options);
assert.deepEqual(indexes(await v2.rerank({ model: "rerank-v3.5", query, documents, topN: 99, maxTokensPerDoc: 512 })), indexes(all));

await assert.rejects(v2.rerank({ model: "any", query: "", documents }), { statusCode: 400, message: /query is required/ });
await assert.rejects(new CohereClient({ ...options, token: "wrong" }).rerank({ query, documents }), { statusCode: 401 });
