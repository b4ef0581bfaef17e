/**
 * npm.js PACKAGE FLOATS RATE HOST prints the seconds from stereo samples to a level, the first time and again.
 * The host is node, or the browser that the tests use.
 */
import {once} from "node:events";
import {readFileSync} from "node:fs";
import {createServer} from "node:http";
import {join} from "node:path";

const [folder, floats, rate, host] = process.argv.slice(2);

/** It may run in a page, so it uses nothing of this module. @param {string[]} words */
async function timeTwice([entry, address, sampleRate]) {
  const {analyze, generate} = await import(entry);
  const samples = new Float32Array(await (await fetch(address)).arrayBuffer());
  const channels = [0, 1].map((channel) =>
    new Float32Array(samples.length / 2).map((_, i) => samples[2 * i + channel]),
  );
  const seconds = [];
  while (seconds.length < 2) {
    const began = performance.now();
    await generate(await analyze({channels, sampleRate: Number(sampleRate)}));
    seconds.push((performance.now() - began) / 1000);
  }
  return seconds.join(" ");
}

const files = createServer(({url = ""}, response) => {
  if (url === "/")
    return void response.writeHead(200, {"Content-Type": "text/html"}).end('<link rel="icon" href="data:,">');
  response
    .writeHead(200, {"Content-Type": "text/javascript"})
    .end(readFileSync(url === "/song" ? floats : join(folder, url)));
}).listen(0, "127.0.0.1");
await once(files, "listening");
const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (files.address()).port}`;

if (host === "node") {
  console.log(await timeTwice([join(folder, "src/node.js"), `${origin}/song`, rate]));
} else {
  const support = "../tests/studio/support.js"; // by way of a name, so that the type checker leaves the tests alone
  const browser = await (await import(support)).launchBrowser();
  const page = await browser.newPage();
  await page.goto(origin);
  console.log(await page.evaluate(timeTwice, [`${origin}/src/index.js`, `${origin}/song`, rate]));
  await browser.close();
}
files.close();
files.closeAllConnections();
