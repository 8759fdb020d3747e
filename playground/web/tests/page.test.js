// The page in Chromium, on `surefoot serve --web` and its bots. SUREFOOT_SCREENSHOTS names a folder for pictures.

import assert from "node:assert/strict";
import { createHash, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fingersOn, newPage, PHONE, serveFolder } from "../../../engines/web/tests/support/browser.js";
import { COMMAND, emptyFolder, run, start } from "../../../engines/web/tests/support/native.js";

const PAGE = join(import.meta.dirname, "../../../target/page");
const DESKTOP = { viewport: { width: 1280, height: 720 } };

async function serve(t, ...flags) {
  const { line } = start(t, COMMAND, ["serve", "--web", PAGE, "--seconds", "120", "--listen", "127.0.0.1:0", ...flags]);
  await line();
  return (await line()).split(" ").at(-1);
}

async function visit(t, address, options, flags) {
  const page = await newPage(t, options, flags);
  await page.goto(address);
  await advanced(page);
  return page;
}

const figure = async (page, id) => Number(await page.locator(`#${id}`).textContent());

function exceeds(page, id, least) {
  return page.waitForFunction(([id, least]) => Number(document.getElementById(id).textContent) > least, [id, least], {
    polling: 100,
  });
}

const advanced = async (page) => exceeds(page, "checked", (await figure(page, "checked")) + 10);
const shows = (page, id, text) => page.locator(`#${id}`, { hasText: text }).waitFor({ state: "attached" });

async function picture(page, name) {
  const folder = process.env.SUREFOOT_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}

/** Makes a move each second. */
async function playFor(t, page, seconds, move) {
  for (let second = 0; second < seconds; second++) await Promise.all([move(second), page.waitForTimeout(1000)]);
  await advanced(page);
  const ids = ["moved", "checked", "late", "interference", "unexplained"];
  const figures = Object.fromEntries(await Promise.all(ids.map(async (id) => [id, await figure(page, id)])));
  t.diagnostic(JSON.stringify(figures));
  return figures;
}

async function pressKeys(page, second) {
  const ways = ["KeyW", "KeyD", "KeyS", "KeyA"];
  await page.keyboard.up(ways[(second + 3) % 4]);
  await page.keyboard.down(ways[second % 4]);
  await page.keyboard.press(["Space", "KeyE", "KeyC", "Space", "KeyQ"][second % 5], { delay: 100 });
}

async function assertPlaysExactly(t, page, seconds, move) {
  const before = await figure(page, "moved");
  const { moved, checked, unexplained } = await playFor(t, page, seconds, move);
  assert.match(await page.locator("#headline").textContent(), /ms · 0 unexplained/);
  assert.ok(moved - before > 1.5 * seconds && checked > 5 * seconds, `moved ${moved}, checked ${checked}`);
  assert.equal(unexplained, 0);
  assert.ok((await page.locator("#players li").count()) > 1);
}

test("20 seconds by keys among native bots have no unexplained correction", async (t) => {
  const page = await visit(t, await serve(t), DESKTOP);
  await assertPlaysExactly(t, page, 20, (second) => pressKeys(page, second));
  await picture(page, "desktop");
});

test("20 seconds by touch have none", async (t) => {
  const page = await visit(t, await serve(t), PHONE);
  const fingers = await fingersOn(page);
  const { x, y } = await page.getByRole("button", { name: "Jump" }).boundingBox();
  await assertPlaysExactly(t, page, 20, async (second) => {
    const other = second % 2 ? [x + 30, y + 30] : [280, 400];
    if (second > 0) await fingers.up();
    await fingers.down([90, 680], other);
    await fingers.move([90 + 50 * Math.sin(second), 680 - 50 * Math.cos(second)], [other[0] + 12, other[1]]);
  });
  await picture(page, "phone");
});

test("a page whose level is a millimetre off has them", async (t) => {
  const page = await visit(t, `${await serve(t)}?sabotage`);
  assert.ok((await playFor(t, page, 5, () => page.keyboard.press("Space", { delay: 100 }))).unexplained > 0);
});

test("blobs follow the mouse and a finger", async (t) => {
  const address = await serve(t, "--game", "blobs", "--bots", "20");
  const [desktop, phone] = [await visit(t, address, DESKTOP), await visit(t, address, PHONE)];
  const fingers = await fingersOn(phone);
  await fingers.down([100, 300]);
  await desktop.mouse.move(900, 200);
  for (const [name, page] of Object.entries({ desktop, phone })) {
    await exceeds(page, "moved", 1000);
    assert.equal(await figure(page, "unexplained"), 0);
    await picture(page, `blobs-${name}`);
  }
});

test("a tab recovers after it was hidden, and after it was frozen", async (t) => {
  const address = await serve(t, "--game", "blobs");
  const page = await visit(t, address);
  const checked = await figure(page, "checked");
  // A headless page is never hidden, so its frames are withheld here, for longer than the server's patience.
  await page.evaluate(async () => {
    const usual = requestAnimationFrame;
    const withheld = await new Promise((take) => Object.assign(globalThis, { requestAnimationFrame: take }));
    await new Promise((resume) => setTimeout(resume, 17_000));
    Object.assign(globalThis, { requestAnimationFrame: usual }).requestAnimationFrame(withheld);
  });
  await exceeds(page, "checked", checked + 100);

  const before = await figure(page, "checked");
  const session = await page.context().newCDPSession(page);
  await session.send("Debugger.enable");
  await session.send("Debugger.pause");
  await new Promise((resume) => setTimeout(resume, 17_000));
  await session.send("Debugger.disable");
  await page.waitForFunction((most) => Number(document.getElementById("checked").textContent) < most, before);
  await advanced(page);
  assert.deepEqual([await figure(page, "unexplained"), await page.locator("#notice").textContent()], [0, ""]);
});

test("a name stays text in another browser, whose player does not move by itself", async (t) => {
  const address = await serve(t, "--bots", "0");
  const name = "<img src=x onerror=oops()>";
  const [, other] = [await visit(t, `${address}?name=${encodeURIComponent(name)}`), await visit(t, address)];
  await shows(other, "players", name);
  assert.deepEqual([await other.locator("img").count(), await figure(other, "moved")], [0, 0]);
});

test("a browser without WebTransport is told so, and plays alone", async (t) => {
  const page = await newPage(t);
  await page.addInitScript(() => delete globalThis.WebTransport);
  await page.goto(await serve(t));
  await shows(page, "notice", "This browser has no WebTransport");
  await shows(page, "headline", "Alone");
  await picture(page, "no-webtransport");
});

test("as plain files, it plays both games alone", async (t) => {
  const page = await visit(t, await serveFolder(t, PAGE));
  await page.keyboard.down("KeyW");
  await exceeds(page, "moved", 3);
  await page.getByText("Menu").click();
  await picture(page, "menu");
  await page.getByRole("button", { name: "Blobs, alone" }).click();
  await page.mouse.move(50, 300);
  await shows(page, "gauge", "Mass");
  await exceeds(page, "moved", 300);
  assert.equal(await figure(page, "unexplained"), 0);
});

test("with a certificate, the page and the game both use it", async (t) => {
  const folder = emptyFolder();
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -days 90";
  run("openssl", [...request.split(" "), "-keyout", "key.pem", "-out", "chain.pem"], folder);
  const files = ["--certificate", join(folder, "chain.pem"), "--certificate-key", join(folder, "key.pem")];
  const address = await serve(t, "--game", "blobs", ...files);
  assert.match(address, /^https:/);
  const { publicKey } = new X509Certificate(readFileSync(join(folder, "chain.pem")));
  const trusted = createHash("sha256")
    .update(publicKey.export({ type: "spki", format: "der" }))
    .digest("base64");
  const flags = [`--ignore-certificate-errors-spki-list=${trusted}`, "--webtransport-developer-mode"];
  const page = await visit(t, address, {}, flags);
  await shows(page, "headline", "ms");
  assert.equal(await page.evaluate(async () => (await (await fetch("match.json")).json()).certificateHash), null);
});
