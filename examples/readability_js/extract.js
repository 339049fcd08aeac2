// Mozilla's Readability as an extractor. After `npm install` here:
//   pytest test-pages --webbench-extractor "cmd:node extract.js {path} {url}" --webbench-option format=json
const { readFileSync } = require("node:fs");
const { Readability } = require("@mozilla/readability");
const { JSDOM, VirtualConsole } = require("jsdom");

const [path, url] = process.argv.slice(2);
const page = new JSDOM(readFileSync(path, "utf8"), { url: url || undefined, virtualConsole: new VirtualConsole() });
const { content, title, byline, excerpt, siteName, dir, lang, publishedTime } = new Readability(page.window.document).parse() ?? {};
console.log(JSON.stringify({ content, format: "html", fields: { title, byline, excerpt, siteName, dir, lang, publishedTime } }));
