import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** A page in the system's Chromium, which ends with the test. An exception in it fails the test. */
export async function newPage(test, options = {}, flags = []) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.SUREFOOT_CHROMIUM ?? onPath.find(existsSync);
  const args = ["--enable-unsafe-swiftshader", "--no-proxy-server", ...flags];
  const browser = await chromium.launch({ executablePath, args });
  const page = await browser.newPage({ viewport: { width: 640, height: 400 }, ...options });
  test.after(() => browser.close());
  page.on("pageerror", (error) => {
    throw error;
  });
  return page;
}

/** Serves a folder on loopback until the test ends, and returns its address. */
export async function serveFolder(test, folder) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    const contents = await readFile(join(folder, path)).catch(() => undefined);
    response.writeHead(contents ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(contents);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Real touches, as the browser gets them from a screen. Each call gives all the fingers that are down. */
export async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  const send = (type, points) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  return {
    down: (...points) => send("touchStart", points),
    move: (...points) => send("touchMove", points),
    up: () => send("touchEnd", []),
  };
}
