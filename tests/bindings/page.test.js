/** The package's example page, from a host that has only static files. */
import assert from "node:assert/strict";
import {once} from "node:events";
import {existsSync, readFileSync} from "node:fs";
import {createServer} from "node:http";
import {extname, join} from "node:path";
import {test} from "node:test";
import {launchBrowser, until} from "../studio/support.js";

const {PACKAGE, CLIP, PICTURES} = process.env;
const TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"};

async function drop(page, name, bytes) {
  await page.evaluate(
    ([name, base64]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
      window.dispatchEvent(Object.assign(new Event("drop"), {dataTransfer}));
    },
    [name, bytes.toString("base64")],
  );
}

test("a dropped song is heard in a worker, and played in both games", async (t) => {
  const missing = new Set();
  const files = createServer((request, response) => {
    const path = join(PACKAGE, request.url);
    if (!existsSync(path) || missing.has(extname(path))) return response.writeHead(404).end();
    response
      .writeHead(200, {"Content-Type": TYPES[extname(path)] ?? "application/octet-stream"})
      .end(readFileSync(path));
  }).listen(0, "127.0.0.1");
  await once(files, "listening");
  const browser = await launchBrowser();
  t.after(() => browser.close().then(() => files.close()));
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(`http://127.0.0.1:${files.address().port}/example/index.html`);
  await page.evaluate(() => (window.WebAssembly = undefined)); // so only a worker can do the work
  const says = (id, words) => until(async () => words.test(await page.locator(id).textContent()));
  const photograph = (name) => PICTURES && page.screenshot({path: join(PICTURES, `${name}.png`)});

  missing.add(".wasm");
  await drop(page, "first.wav", readFileSync(CLIP));
  await says("#status", /first.wav: .*warpbeat.wasm answered 404/);
  missing.clear();
  await drop(page, "overtaken.wav", readFileSync(CLIP));
  await drop(page, "<b>clip.wav", readFileSync(CLIP));
  await says("#status", /^<b>clip: 132 BPM/);
  await drop(page, "notes.txt", Buffer.from("no music"));
  await says("#status", /cannot play it.* <b>clip is still ready/);

  await page.locator("#difficulty").selectOption("expert");
  await page.locator("#play").click();
  await says("#status", /playing \d+ objects/);
  const box = await page.locator("#field").boundingBox();
  let moves = 0;
  await until(async () => {
    await page.mouse.move(box.x + box.width * (0.5 + 0.3 * Math.sin(moves++ / 20)), box.y + 100);
    return /^[1-9]\d* points/.test(await page.locator("#score").textContent());
  });
  await photograph("ship");
  await says("#status", /finished/);

  await page.locator("#recipe").selectOption("keys");
  await page.locator("#play").click();
  await says("#status", /playing \d+ notes/);
  await until(async () => {
    for (const key of "dfjk") await page.keyboard.press(key);
    return /perfect|great|good|bad|^[1-9]/.test(await page.locator("#score").textContent());
  });
  await photograph("keys");
  await drop(page, "next.wav", readFileSync(CLIP));
  await says("#status", /^next: 132 BPM/);
  assert.equal(await page.locator("#play").textContent(), "Play");
  assert.deepEqual(errors, []);
});
