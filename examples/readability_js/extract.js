// Mozilla's Readability as an extractor. After `npm install` here:
//   pytest test-pages --webbench-extractor "worker:node extract.js"
const { readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");
const { Readability } = require("@mozilla/readability");
const { JSDOM, VirtualConsole } = require("jsdom");

function extract({ path, url }) {
  const page = new JSDOM(readFileSync(path, "utf8"), { url: url ?? undefined, virtualConsole: new VirtualConsole() });
  const article = new Readability(page.window.document).parse();
  const { content, title, byline, excerpt, siteName, dir, lang, publishedTime } = article ?? {};
  return { content, format: "html", fields: { title, byline, excerpt, siteName, dir, lang, publishedTime } };
}

createInterface({ input: process.stdin }).on("line", (line) => {
  let answer;
  try {
    answer = extract(JSON.parse(line));
  } catch (error) {
    answer = { error: error.stack };
  }
  console.log(JSON.stringify(answer));
});
