/** Drives the inspector's page, at the address that test_inspector.py gives, in two tabs. */
import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {launchBrowser, press, shows, until} from "../studio/support.js";

const browser = await launchBrowser();
const context = await browser.newContext({viewport: {width: 1280, height: 720}});
context.setDefaultTimeout(90000);
const errors = [];

async function openTab() {
  const page = await context.newPage();
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on(
    "console",
    (message) => /Failed to load resource.*(422|ERR_FAILED)/.test(message.text()) || errors.push(message.text()),
  );
  await page.goto(process.argv[2]);
  return page;
}

const control = (page, name) => page.getByLabel(name, {exact: true});
const holds = (page, name, text) => until(async () => (await control(page, name).inputValue()) === text);

try {
  const page = await openTab();
  await shows(page, "<b>How much</b> é");
  await page.locator("#buffers .tiles canvas").first().waitFor();
  await page.locator("#passes tr").first().waitFor();

  await shows(page, "This section sets it to -1.5 instead");

  await control(page, "amount").fill("kikc");
  await shows(page, /kikc.*It stays 1.5/);
  await press(page, "Reset all");
  await holds(page, "amount", "1.5");

  await control(page, "amount: slider").fill("3");
  await holds(page, "amount", "3");
  await control(page, "amount").fill("kikc");
  await shows(page.getByRole("listitem").filter({has: control(page, "amount")}), /kikc.*It stays 3/);
  await control(page, "amount").fill(" 2,5");
  await control(page, "paint: colour").fill("#00ff80");
  await control(page, "place: y").fill("kick");
  await shows(page, "3 unsaved");
  assert.equal(await control(page, "amount").inputValue(), " 2,5");

  const other = await openTab();
  await holds(other, "amount", "2.5");
  await press(other, "Reset place");
  await holds(page, "place: y", "2");
  await other.close();

  const downloading = page.waitForEvent("download");
  await press(page, "Download");
  const small = JSON.parse(readFileSync(await (await downloading).path(), "utf8"));
  assert.deepEqual([small.extends, small.values], ["mine.json", {amount: 2.5, paint: "#00ff80"}]);

  await page.route("**/*", (route) => route.abort());
  await shows(page, "The viewer does not answer");
  await page.unroute("**/*");
  await page.getByText("The viewer does not answer").waitFor({state: "detached"});
  await page.keyboard.press("Control+s");
  await shows(page, /^Saved .*mine.json/);

  await control(page, "snow: slider").fill("0");
  await shows(page, "1 unsaved");
  await press(page, "Save");
  await page.getByText("1 unsaved").waitFor({state: "detached"});
  assert.equal(await control(page, "snow: slider").getAttribute("max"), "400");
  assert.deepEqual(errors, []);
} finally {
  await browser.close();
}
