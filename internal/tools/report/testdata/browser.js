// Uses the pages that browser_test.go has put in a folder, as a reader would.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = process.argv[2];
const browser = await chromium.launch({
  executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

// withPage opens a page, and checks what must hold of every page: no errors, no
// requests, and the figures that -stats printed for the same run.
function withPage(name, title, use) {
  test(`${name}: ${title}`, async (t) => {
    const page = await browser.newPage({ viewport: { width: 1600, height: 900 } }), url = pathToFileURL(join(folder, `${name}.html`)).href;
    const complaints = [];
    page.setDefaultTimeout(120_000);
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => {
      complaints.push(error.message);
      page.close();
    });
    page.on("request", (request) => request.url() === url || request.url().startsWith("data:") || complaints.push(request.url()));
    const text = async (selector) => {
      await page.evaluate(() => new Promise(requestAnimationFrame));
      return (await page.locator(selector).innerText()).replace(/\s+/g, " ");
    };
    try {
      await page.goto(url);
      await page.waitForSelector("body.drawn");
      t.diagnostic(`opened in ${Math.round(await page.evaluate(() => performance.now()))} ms`);
      const stats = readFileSync(join(folder, `${name}.txt`), "utf8"), row = (label) => stats.match(`  ${label} +(\\S+) +(\\S+)`).slice(1);
      const both = (column) => Number(row("point to point")[column]) + Number(row("in collectives")[column]);
      const shares = ["computing", "transferring", "waiting"].map((state) => `${state} ${row(state)[0]}`).join(" ");
      const figures = (await text("#figures")).replaceAll(",", "");
      assert.equal(figures.slice(figures.indexOf("messages")), `messages ${both(0)} bytes ${both(1)} barrier signals ${row("barrier signals")[0]} ${shares}`);
      await use(page, text);
      await text("#now");
    } finally {
      assert.deepEqual(complaints, []);
      await page.close();
    }
  });
}

const picture = (page, id) => page.locator(id).evaluate((canvas) => canvas.toDataURL());

// pixels counts a canvas's pixels that have one of the style sheet's colours.
const pixels = (page, id, color) => page.locator(id).evaluate((canvas, name) => {
  const hex = getComputedStyle(canvas).getPropertyValue(`--${name}`).trim();
  const wanted = new Uint32Array(Uint8Array.from([...hex.slice(1).match(/../g), "ff"], (pair) => parseInt(pair, 16)).buffer)[0];
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  return new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer).filter((p) => p === wanted).length;
}, color);

withPage("relay", "plays, steps and selects", async (page, text) => {
  assert.match(await text("#command"), /relay <\/script><img id="injected"/);
  assert.equal(await text("#census"), "1 computing · 3 transferring");

  const before = await picture(page, "#mesh");
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.getElementById("scrub").value > 0.01);
  await page.keyboard.press("Space");
  assert.equal(await text("#play"), "Play");
  assert.notEqual(await picture(page, "#mesh"), before);
  const paused = await text("#now");
  assert.equal(await text("#now"), paused);

  await page.locator("#scrub").fill("0.1");
  assert.equal(await text("#census"), "1 computing · 3 waiting");
  await page.keyboard.press("]");
  assert.equal(await text("#call-title"), "UE 0 is in Send");
  assert.match(await text("#source .called"), /rcce.Send\(ue, baton.*<\/script><b id="injected">/);
  assert.match(await text("#steps"), /put 1000 B at \d+ in its own MPB .* write flag “sent” in UE 1’s MPB .* see flag “ready”/);
  assert.equal(await page.locator("#injected").count(), 0);

  for (let steps = 0; !(await text("#mpb-parts")).includes("transfer buffer 32 lines not yet read"); steps++) {
    assert.ok(steps < 10, "the message never lies in the sender's MPB");
    await page.keyboard.press(".");
  }
  assert.match(await text("#census"), /1 under way/);

  const { width, height } = await page.locator("#timeline").boundingBox();
  await page.locator("#timeline").click({ position: { x: 0.3 * width, y: 0.87 * height } });
  assert.equal(await text("#call-title"), "UE 3 is in Recv");
  await page.keyboard.press("ArrowUp");
  assert.equal(await text("#mpb-title"), "MPB of UE 2 (core 2)");
  assert.equal(await text("#partners"), "UE 2 sends 1 message to 1 UE");

  assert.equal(await text("#arrows"), "3 messages");
  for (let i = 0; i < 3; i++) await page.keyboard.press("+");
  assert.match(await text("#arrows"), /^[01] message/);

  // All four UEs' work is on the path: 20000 cycles each, at 533 MHz.
  assert.match(await text("#path-facts"), /on 4 UEs, with 3 handovers/);
  assert.match(await text("#path"), /computing 150 µs/);

  const light = await picture(page, "#mesh");
  await page.click("#theme");
  assert.equal(await text("#theme"), "Light");
  assert.notEqual(await picture(page, "#mesh"), light);
});

withPage("relay", "closes in on the tiles in use", async (page, text) => {
  const { width, height } = await page.locator("#mesh").boundingBox(), position = { x: 0.41 * width, y: 0.85 * height };
  await page.locator("#mesh").click({ position });
  assert.equal(await text("#mpb-title"), "MPB of UE 2 (core 2)");
  await page.check("#whole-die");
  await text("#now");
  await page.locator("#mesh").click({ position: { ...position, x: 0.32 * width } });
  assert.equal(await text("#mpb-title"), "MPB of UE 3 (core 3)");
});

withPage("sum", "moves a collective's messages only while they are copied", async (page) => {
  const messages = await page.evaluate(async () => (await import("report/main.js")).view.run.messages);
  const inward = messages.filter((m) => m.to === 0).sort((a, b) => a.lands - b.lands), outward = messages.filter((m) => m.to !== 0);
  assert.deepEqual([inward.length, outward.length], [47, 47]);
  inward.slice(1).forEach((m, i) => assert.ok(m.leaves >= inward[i].lands, `the root gets from UE ${m.from} and another at once`));
  for (const m of outward) assert.ok(m.sent >= inward.at(-1).lands, `UE ${m.from} passes on a sum that is not yet known`);
});

withPage("native", "leaves out what needs the virtual clock", async (page, text) => {
  assert.equal(await page.locator("#power").isVisible(), false);
  await page.keyboard.press("m");
  assert.match(await text("#arrows"), /^0 messages, \d+ signals/);
});

withPage("large", "shows 1,024 UEs", async (page, text) => {
  await page.selectOption("#rows", "24");
  await page.fill("#ue", "1023");
  await page.locator("#scrub").fill("0.4");
  assert.equal(await text("#call-title"), "UE 1023 is in Barrier");
  assert.ok((await pixels(page, "#timeline", "waiting")) > 1000);
});

withPage("capped", "marks a deadlock after more events than are kept", async (page, text) => {
  assert.match(await text("#gap"), /events were dropped/);
  assert.match(await text("#problems"), /^Deadlock .* cycle: UE 0 -> UE 1/);
  assert.match(await text("#census"), /^48 waiting/);
  assert.match(await text("#call-facts"), /never returned/);
  for (const id of ["#mesh", "#timeline"]) assert.ok((await pixels(page, id, "problem")) > 100, id);
  await page.click("#zoom-all");
  await text("#now");
  assert.ok((await pixels(page, "#timeline", "dropped")) > 1000);
});

withPage("race", "marks both accesses", async (page, text) => {
  await page.getByRole("button", { name: /^B: UE 2 writes/ }).click();
  assert.equal(await text("#call-title"), "UE 2 is in Put");
  assert.equal(await pixels(page, "#mpb", "problem"), 0);
  await page.getByRole("button", { name: "Show the MPB of UE 0" }).click();
  assert.match(await text("#mpb-parts"), /8128–8191 allocated 2 lines not yet read/);
  assert.ok((await pixels(page, "#mpb", "problem")) > 100);
});

withPage("power", "follows each domain's clock", async (page, text) => {
  await page.locator("#scrub").fill("1");
  assert.equal(await text("#census"), "8 not running");
  assert.equal(await page.getAttribute("#power", "aria-label"), "Clocks now: domain 0 200 MHz, domain 1 533 MHz");
});
