// Every public name is promised, so a change to one must be made on purpose.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { readApi } from "./support/declarations.js";

const FILE = new URL("../../../api/web.txt", import.meta.url);
const { listing, unnameable } = readApi();

/** Each with the declaration that it is in. */
function linesOf(text) {
  let owner = "";
  return text.split("\n").map((line) => {
    if (/^[\w(#]/.test(line)) owner = line;
    return line === owner ? line : `${owner} … ${line.trim()}`;
  });
}

test("the public declarations are those of api/web.txt", () => {
  if (process.env.SUREFOOT_REWRITE_API === "1") {
    mkdirSync(new URL(".", FILE), { recursive: true });
    writeFileSync(FILE, listing);
  }
  const promised = readFileSync(FILE, "utf8").replaceAll("\r\n", "\n");
  const [before, now] = [promised, listing].map(linesOf);
  const only = (sign, these, others) => these.filter((line) => !others.includes(line)).map((line) => `${sign} ${line}`);
  const difference = [...only("-", before, now), ...only("+", now, before)].join("\n") || "lines have moved";
  assert.ok(promised === listing, `${difference}\nIf that is meant, run this test with SUREFOOT_REWRITE_API=1.`);
});

test("the listing has every value that the package exports", async () => {
  const values = [...Object.keys(await import("surefoot")), ...Object.keys(await import("surefoot/levels"))];
  const [promised] = listing.split("# Not exported");
  const listed = [...promised.matchAll(/^(?:abstract )?(?:class|function|const) (\w+)/gm)].map(([, name]) => name);
  assert.deepEqual(new Set(listed), new Set(values));
});

test("a type that the declarations share can be imported", () => {
  assert.deepEqual(unnameable, []);
});
