/** The example browser game, from another origin than the service's, and from a bundle. */
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {once} from "node:events";
import {readFileSync} from "node:fs";
import {createServer} from "node:http";
import {join} from "node:path";
import {test} from "node:test";
import {PROGRAM, SAMPLE, press, shows, startStudio} from "./support.js";

test("the browser game plays a served level and a bundled one", async (t) => {
  const studio = await startStudio({tracks: [SAMPLE]});
  const files = createServer((request, response) => {
    const path = new URL(request.url, "http://localhost").pathname;
    response.setHeader("Content-Type", path.endsWith(".js") ? "text/javascript" : "text/html");
    response.end(readFileSync(join(path.startsWith("/levels/") ? studio.folder : "examples/browser", path)));
  }).listen(0, "127.0.0.1");
  await once(files, "listening");
  t.after(() => studio.stop().then(() => files.close()));
  execFileSync(PROGRAM, ["export", studio.url, "--bundle", join(studio.folder, "levels")], {stdio: "ignore"});
  const timeline = `${studio.url}v1/levels/slipstream/timeline`;
  const {spawns} = await (await fetch(timeline)).json();
  const origin = `http://127.0.0.1:${files.address().port}`;
  for (const query of [`url=${timeline}`, "bundle=levels/"])
    await studio.visit(
      "",
      async (page) => {
        await shows(page, "Slipstream");
        await page.goto(`${origin}/index.html?${query}`);
        const asked = await page
          .locator("button:enabled")
          .evaluate(() => performance.getEntriesByType("resource").map(({name}) => name));
        assert.equal(asked.includes(`${studio.url}v1/levels/slipstream/revisions/1/audio`), query.startsWith("url"));
        await press(page, "Play");
        await shows(page, new RegExp(`Slipstream: [1-9]\\d* of ${spawns.length} spawned`));
      },
      new RegExp(`left the server: ${origin}`),
    );
});
