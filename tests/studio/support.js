/** A real server and a real browser. A page that logs an error fails its test, unless the test expects it. */
import assert from "node:assert/strict";
import {execFileSync, spawn} from "node:child_process";
import {once} from "node:events";
import {mkdtempSync, readFileSync, rmSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import playwright from "playwright-core";

export const PROGRAM = process.env.WARPBEAT_PROGRAM ?? "build/warpbeat";
export const SAMPLE = "samples/slipstream.ogg";
export const BEAT = 60 / 132; // of the sample, in seconds
const PATIENCE_MILLISECONDS = 1000 * Number(process.env.WARPBEAT_PATIENCE ?? 90);
const OWN_STORE = {...process.env, WARPBEAT_DATABASE: "", WARPBEAT_BLOBS: ""};
const IS_FIREFOX = process.env.WARPBEAT_BROWSER === "firefox";
const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

const programAt = (...names) =>
  execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")])
    .toString()
    .trim();

/** Debian's own builds. Playwright drives its Firefox by WebDriver BiDi. */
export const launchBrowser = () =>
  IS_FIREFOX
    ? playwright._bidiFirefox.launch({
        executablePath: programAt("firefox-esr", "firefox"),
        firefoxUserPrefs: {"dom.events.testing.asyncClipboard": true},
      })
    : playwright.chromium.launch({
        executablePath: process.env.CHROMIUM ?? programAt("chromium", "chromium-browser"),
        args: QUIET,
      });

/** It runs in the page, since Playwright cannot read the bodies of Firefox's requests. */
function keepLastPreview() {
  const {fetch} = window;
  const firstWithSeries = new Map();
  async function keep(response, sent) {
    const answered = await response.text();
    const {series} = JSON.parse(answered);
    if (!firstWithSeries.has(series)) firstWithSeries.set(series, answered);
    return [answered, sent, firstWithSeries.get(series)];
  }
  window.fetch = async (address, options) => {
    const response = await fetch(address, options);
    if (address === "v1/preview") window.lastPreview = keep(response.clone(), options.body);
    return response;
  };
}

/** Firefox 140 holds Playwright's own calls of eval to the page's policy. The rest of that policy still applies. */
async function allowEval(route) {
  const response = await fetch(route.request().url());
  const headers = Object.fromEntries(response.headers);
  const policy = headers["content-security-policy"].replace("script-src", "script-src 'unsafe-eval'");
  await route.fulfill({
    headers: {"content-type": headers["content-type"], "content-security-policy": policy},
    body: await response.text(),
  });
}

/** Saves what each of a failed test's pages shows. */
async function photograph(context, folder) {
  for (const page of context.pages()) await page.screenshot({path: join(folder, `failure-${Date.now()}.png`)});
}

export async function startStudio({tracks = [], token = ""} = {}) {
  const folder = mkdtempSync(join(tmpdir(), "studio-"));
  const server = spawn(PROGRAM, ["serve", "--data", join(folder, "data"), "--port", "0", ...tracks], {
    env: {...OWN_STORE, WARPBEAT_TOKEN: token},
    stdio: ["ignore", "pipe", "ignore"],
  });
  process.on("exit", () => server.kill("SIGKILL"));
  let printed = "";
  server.stdout.on("data", (text) => (printed += text));
  await until(() => printed.includes("http:") && printed.split("is loaded").length > tracks.length);
  const url = /http:\S+\//.exec(printed)[0];
  const browser = await launchBrowser();
  return {
    url,
    folder,
    async api(method, path, body) {
      const content = body instanceof Buffer ? body : JSON.stringify(body);
      const response = await fetch(url + path, {method, body: content, headers: {Authorization: `Bearer ${token}`}});
      assert.ok(response.ok, `${path}: ${response.status}`);
      return response.status === 204 ? null : response.json();
    },
    /** Makes a token for someone. */
    tokenFor(name, ...flags) {
      const args = ["token", "create", name, "--data", join(folder, "data"), ...flags];
      return execFileSync(PROGRAM, args, {env: OWN_STORE, stdio: ["ignore", "pipe", "ignore"]})
        .toString()
        .trim();
    },
    /** The sample through sox's effects. */
    sound(name, ...effects) {
      execFileSync("sox", ["-R", "-V1", SAMPLE, "-b", "16", join(folder, name), ...effects.map(String)]);
      return join(folder, name);
    },
    /** Runs `act` on a page with storage of its own. */
    async visit(hash, act, expected = /^$/, options = {}) {
      const context = await browser.newContext({
        viewport: {width: 1280, height: 720},
        ...(!IS_FIREFOX && {permissions: ["clipboard-read", "clipboard-write"]}),
        ...options,
      });
      // Rerolls take their seeds from this, and a test must make the same levels on every run.
      await context.addInitScript(() => {
        let state = 12345;
        Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
      });
      await context.addInitScript(keepLastPreview);
      const page = await context.newPage();
      if (IS_FIREFOX) await page.route(url, allowEval);
      const errors = [];
      context.setDefaultTimeout(PATIENCE_MILLISECONDS);
      page.on("console", (message) => ["error", "warning"].includes(message.type()) && errors.push(message.text()));
      page.on("pageerror", (error) => errors.push(error.stack));
      page.on(
        "request",
        (request) => request.url().includes(url.slice(0, -1)) || errors.push(`left the server: ${request.url()}`),
      );
      try {
        await page.goto(url + hash);
        await act(page);
      } catch (error) {
        if (process.env.WARPBEAT_SCREENSHOTS) await photograph(context, process.env.WARPBEAT_SCREENSHOTS);
        throw error;
      } finally {
        await context.close();
        assert.deepEqual(
          errors.filter((error) => !expected.test(error)),
          [],
        );
      }
    },
    async stop() {
      await browser.close();
      server.kill();
      assert.equal((await once(server, "exit"))[0], 0);
      rmSync(folder, {recursive: true});
    },
  };
}

/** A studio that has the sample, with the id of that track. */
export async function startSampleStudio(options) {
  const studio = await startStudio({tracks: [SAMPLE], ...options});
  const {track} = await studio.api("GET", "v1/levels/slipstream");
  let levels = 0;
  /** Stores a level that no other test has, and gives its name. */
  async function newLevel(recipe) {
    const name = `level-${++levels}`;
    await studio.api("PUT", `v1/levels/${name}`, {track, recipe});
    return name;
  }
  /** Opens a level from the library. `act` gets the page, the first preview and the name. */
  const opening = (name, act, {expected, token, ...device} = {}) =>
    studio.visit(
      "",
      async (page) => {
        if (token) await signIn(page, token);
        await act(page, await openLevel(page, name), name);
      },
      expected,
      device,
    );
  const editing = async (act, {recipe, ...more} = {}) => opening(await newLevel(recipe), act, more);
  const revisionsOf = async (name) => (await studio.api("GET", `v1/levels/${name}/revisions`)).revisions;
  return {studio, track, newLevel, opening, editing, revisionsOf};
}

export const openLevel = (page, name) => previewAfter(page, () => page.getByRole("link", {name, exact: true}).click());
export const goHome = (page) => page.getByTitle("Library").click();

export async function until(condition) {
  for (
    const deadline = Date.now() + PATIENCE_MILLISECONDS;
    !(await condition());
    await new Promise((resolve) => setTimeout(resolve, 25))
  )
    assert.ok(Date.now() < deadline, `waited in vain for ${condition}`);
}

export const press = (scope, name) => scope.getByRole("button", {name, exact: true}).click();
export const answer = (page, name) => press(page.getByRole("dialog"), name);
export const openTab = (page, name) => page.getByRole("tab", {name}).click();
export const shows = (scope, text) => scope.getByText(text).first().waitFor();

export async function fill(control, value) {
  await control.fill(String(value));
  await control.press("Tab");
}

/** Waits until the editor has nothing under way, or asks a question. */
export const settle = (page) =>
  page
    .waitForFunction(() => document.querySelector("dialog, .busy"))
    .then(() =>
      page.evaluate(async () => {
        const frame = () => new Promise(requestAnimationFrame);
        const isIdle = () => document.querySelector("dialog, .task:empty + .busy[hidden]");
        do {
          await frame();
          await frame();
        } while (!isIdle());
      }),
    );

/** The server's answer to the page's last preview, with what was `sent`, and with the series that it left out. */
export async function lastPreview(page) {
  const [answered, sent, first] = (await page.evaluate(() => window.lastPreview)).map((text) => JSON.parse(text));
  if (answered.series === sent.known_series)
    for (const key of ["drums", "intensity", "envelopes"]) answered.level[key] = first.level[key];
  return {...answered, sent};
}

/** Does something, and gives the server's answer to the preview that it causes, once the page shows it. */
export async function previewAfter(page, act) {
  let last;
  const note = (response) => response.url().endsWith("/v1/preview") && (last = response);
  page.on("response", note);
  await act();
  await until(() => last);
  await settle(page);
  page.off("response", note);
  return lastPreview(page);
}

/** Playwright does not hear of Firefox's file dialog, so there the input is put on the page and filled. */
async function chooseInFirefox(page, act, files) {
  await page.evaluate(() => {
    HTMLInputElement.prototype.click = function () {
      delete HTMLInputElement.prototype.click;
      document.body.append(Object.assign(this, {hidden: true}));
    };
  });
  await act();
  await page.locator("input[type=file]").last().setInputFiles(files);
}

export async function choose(page, act, ...files) {
  if (IS_FIREFOX) return chooseInFirefox(page, act, files);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), act()]);
  await chooser.setFiles(files);
}

export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return JSON.parse(readFileSync(await download.path(), "utf8"));
}

/** Where a time and an x are on the screen, in the view that the editor opens with. */
export function pointOf(page, {time, x}, span = 30) {
  return page.evaluate(
    async ([share, across]) => {
      const {layOutLanes, down} = await import("/studio/editor/lanes.js");
      const box = document.querySelector(".stage canvas").getBoundingClientRect();
      return [box.left + share * box.width, box.top + down({lanes: layOutLanes(box.height)}, across)];
    },
    [time / span, x],
  );
}

/** The same in a chart of four lanes. */
export const pointInLane = (page, time, lane) => pointOf(page, {time, x: (lane + 0.5) / 4}, 12);

export async function dragFrom(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, {steps: 4});
  await page.mouse.up();
}

export const within = (level, start, end) =>
  level.spawns
    .filter(({time}) => time >= start && time < end)
    .map(({time, x, prototype}) => `${time} ${x} ${prototype}`)
    .sort();

export const spawnOf = ({level}, wanted) => level.spawns.find(({id}) => id === wanted);
export const recipeChoice = (page) => page.getByRole("combobox", {name: "Recipe"});
export const setSeed = (page, seed) => previewAfter(page, () => fill(page.getByLabel("Seed", {exact: true}), seed));
export const hides = (scope, text) => scope.getByText(text).first().waitFor({state: "hidden"});

/** Clicks a pickup in section B, and gives it. */
export async function selectShard(page, {level}) {
  const shard = level.spawns.find(({time, prototype}) => time > 10 && prototype === "shard");
  await page.mouse.click(...(await pointOf(page, shard)));
  await shows(page, "shard at");
  return shard;
}

export async function goToSectionB(page) {
  await page.keyboard.press("]");
  await shows(page, "Section B");
}

/** Keeps some requests from the server, as a slow network would, until the function that it gives is called. */
export async function hold(page, address) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(address, async (route) => {
    await released;
    await route.continue();
  });
  return release;
}

export async function signIn(page, token) {
  await page.getByLabel("Token", {exact: true}).fill(token);
  await answer(page, "Sign in");
}

export const recipeText = (page) => page.getByRole("textbox", {name: "Recipe"});
export const placed = ({level}) => level.spawns.filter((spawn) => spawn.placed);
export const doubleClick = (scope, name) => scope.getByRole("button", {name, exact: true}).dblclick({delay: 40});

export async function saveAs(page, revision) {
  await press(page, "Save");
  await shows(page, `Saved as revision ${revision}`);
}

/** Double-clicks the field. */
export const addAt = (page, point) =>
  previewAfter(page, async () => page.mouse.dblclick(...(await pointOf(page, point))));

/** Answers the question that asks for a name. */
export async function giveName(page, name, verb) {
  await page.getByRole("dialog").getByRole("textbox").fill(name);
  await answer(page, verb);
}

/** Numbers from 0 up to 1, the same for the same seed. */
export function seededRandom(seed) {
  let state = 12345 + 7919 * seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}
