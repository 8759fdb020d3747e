// The examples in Chromium, with no bundler.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { fingersOn, newPage, PHONE, serveFolder } from "./support/browser.js";
import { example, start } from "./support/native.js";

async function open(t, path, options) {
  const page = await newPage(t, options);
  await page.goto(`${await serveFolder(t, join(import.meta.dirname, ".."))}examples/${path}`);
  await page.waitForFunction(() => globalThis.character ?? globalThis.client);
  return page;
}

test("keys climb the stairs, a locked mouse turns, and losing the focus lets go", async (t) => {
  const page = await open(t, "offline/");
  await page.keyboard.down("KeyW");
  await page.waitForFunction(() => character.position.y > 0.7);
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await page.waitForFunction(() => character.isGrounded && character.velocity.z === 0);

  await page.mouse.move(100, 100);
  await page.mouse.move(200, 100);
  assert.equal(await page.evaluate(() => sampler.look.yaw), 0);
  await page.mouse.click(200, 100);
  await page.waitForFunction(() => controls.isLocked);
  await page.mouse.move(300, 100, { steps: 4 });
  await page.waitForFunction(() => character.look.yaw !== 0);
});

test("typing in a field moves nothing", async (t) => {
  const page = await open(t, "offline/");
  await page.evaluate(() => document.body.appendChild(document.createElement("input")).focus());
  await page.keyboard.type("w w", { delay: 150 });
  assert.deepEqual(await page.evaluate(() => [document.activeElement.value, character.position.z]), ["w w", 0]);
});

test("a gamepad moves, turns and jumps", async (t) => {
  const page = await open(t, "offline/");
  await page.evaluate(() => {
    navigator.getGamepads = () => [null, { mapping: "standard", axes: [0, 1, 0, -1], buttons: [{ pressed: true }] }];
  });
  await page.waitForFunction(() => character.position.y > 0.3);
  await page.waitForFunction(() => character.position.z > 1 && character.look.pitch > 5);
});

test("one thumb moves while the other turns", async (t) => {
  const page = await open(t, "offline/", PHONE);
  const fingers = await fingersOn(page);
  await fingers.down([80, 600], [300, 600]);
  await fingers.move([80, 520], [330, 600]);
  await page.waitForFunction(() => character.position.z < -1 && character.look.yaw < -1);
  await fingers.up();
  await page.waitForFunction(() => character.velocity.z === 0);
});

test("the client plays on a Rust server, and a wrong step shows", async (t) => {
  const { child, line } = start(t, example("browser_server"));
  const page = await open(t, `online/${await line()}`);
  await page.waitForFunction(() => document.body.textContent.includes(`${client.id} is here`));
  for (const key of ["KeyW", "ShiftLeft", "Space"]) await page.keyboard.down(key);
  await page.waitForFunction(() => client.mine(runners).stamina === 0 && client.stats.predictionsChecked > 80);
  await page.keyboard.up("ShiftLeft");
  const { z, unexplained } = await page.evaluate(() => ({
    ...client.mine(runners).character.position,
    ...client.stats.corrections,
  }));
  assert.deepEqual([z < -8, unexplained], [true, 0]);

  await page.evaluate(() => client.predict(runners, () => {}));
  await page.waitForFunction(() => client.stats.corrections.unexplained > 0);
  child.kill();
  await page.waitForFunction(() => client.reason);
});

test("a connection that fails says why", async (t) => {
  const query = new URLSearchParams(await start(t, example("browser_server")).line());
  const page = await open(t, "offline/");
  const attempt = ([server, options]) =>
    import("surefoot")
      .then(({ connect }) => connect(server, { ...options, token: options.token && Uint8Array.from(options.token) }))
      .then(
        (connection) => connection.closed,
        (error) => error.message,
      );
  const reason = (options) => page.evaluate(attempt, [query.get("server"), options]);
  assert.match(await reason({ certificateHash: "00".repeat(32) }), /certificate is not trusted/);
  assert.match(await reason({ certificateHash: "abc" }), /64 hexadecimal digits/);
  assert.match(await reason({ certificateHash: query.get("hash"), token: [1, 2, 3] }), /token/);
});
