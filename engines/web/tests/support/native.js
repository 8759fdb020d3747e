// The programs that `cargo xtask test web` has built.

import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { createInterface } from "node:readline";

export const COMMAND = process.env.SUREFOOT_COMMAND;
if (!COMMAND) throw new Error("run these tests with `cargo xtask test web`");

export const example = (name) => join(dirname(COMMAND), "examples", name + extname(COMMAND));

export const run = (program, args, cwd) => execFileSync(program, args, { cwd, encoding: "utf8", maxBuffer: 1 << 26 });

/** It ends with the test. */
export function start(test, program, args = []) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  test.after(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const line = async () => {
    const { done, value } = await lines.next();
    if (done) throw new Error(`${program} has ended`);
    return value;
  };
  return { child, line };
}

export function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Numbers from 0 up to 1. */
export function seeded(seed) {
  let state = seed + 1;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
