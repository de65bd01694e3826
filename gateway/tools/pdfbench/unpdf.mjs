// Reads a path on each line of input, and answers with the milliseconds that unpdf takes to give its text.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { extractText, getDocumentProxy } from "unpdf";

/**
 * @param {string} path
 * @returns {Promise<number>}
 */
async function time(path) {
  const bytes = new Uint8Array(readFileSync(path));
  const start = performance.now();
  const pdf = await getDocumentProxy(bytes, { verbosity: 0 });
  await extractText(pdf, { mergePages: true });
  const elapsed = performance.now() - start;
  await pdf.loadingTask.destroy();
  return elapsed;
}

for await (const path of createInterface({ input: process.stdin })) {
  console.log(await time(path));
}
