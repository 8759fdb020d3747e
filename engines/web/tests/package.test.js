// The output of `npm pack`, installed in an empty folder.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { COMMAND, emptyFolder, run } from "./support/native.js";
import { NAMES, scenarioOf } from "./support/scenarios.js";

const [home, folder] = [join(import.meta.dirname, ".."), emptyFolder()];
const write = (name, contents) => writeFileSync(join(folder, name), contents);

write("package.json", `{ "type": "module" }`);
const [{ filename, files: packed }] = JSON.parse(run("npm", ["pack", "--json", "--pack-destination", folder], home));
run("npm", ["install", "--offline", "--no-audit", "--no-fund", `./${filename}`], folder);
cpSync(join(home, "tests/consumer"), folder, { recursive: true });
const samples = ["README.md", "../../docs/web.md", "../../docs/web-multiplayer.md"].flatMap((page) =>
  [...readFileSync(join(home, page), "utf8").matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code),
);
for (const [index, code] of samples.entries()) write(`manual-${index}.ts`, code);
const paths = { three: [join(home, "node_modules/@types/three/index.d.ts")] };
write(
  "tsconfig.json",
  JSON.stringify({ compilerOptions: { strict: true, module: "nodenext", target: "es2022", types: [], paths } }),
);

let typeErrors = "";
try {
  run(process.execPath, [join(home, "node_modules/typescript/bin/tsc")], folder);
} catch (error) {
  typeErrors = error.stdout || error.message;
}
const { init, loadLevel, replay, replay2d } = await import(pathToFileURL(join(folder, "replay.js")));
await init();

/** JSON has the shortest digits of each `f32`, and rounding them gives its bits back, with the sign of zero. */
function trace(scenario) {
  write("scenario.json", JSON.stringify(scenario));
  const exactly = (key, value) => (typeof value === "number" && key !== "tick" ? Math.fround(value) : value);
  return run(COMMAND, ["trace", "scenario.json"], folder)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line, exactly));
}

function nextFloat(number) {
  const float = Float32Array.of(number);
  new Uint32Array(float.buffer)[0]++;
  return float[0];
}

test("a consumer and the manual's samples type-check, and mistakes do not", () => {
  assert.equal(typeErrors, "");
  assert.ok(samples.length >= 5);
});

test("the package has the library's version, its licence, and every file that it exports", () => {
  const { version, exports, types } = JSON.parse(readFileSync(join(home, "package.json"), "utf8"));
  assert.equal(run(COMMAND, ["--version"]).trim().split(" ").at(-1), version);
  const paths = packed.map(({ path }) => `./${path}`);
  const lacking = ["./LICENSE", "./README.md", types, ...Object.values(exports)].filter(
    (path) => !paths.includes(path),
  );
  assert.deepEqual(lacking, []);
});

for (const controller of NAMES) {
  test(`${controller} has the bits of \`surefoot trace\`, and a setting's last bit shows`, () => {
    const play = (scenario) => [...(scenario.start.position.length === 2 ? replay2d : replay)(scenario)];
    const scenarios = [0, 1, 2].map((seed) => scenarioOf(controller, seed));
    const expected = scenarios.map(trace);
    assert.equal(expected.flat().length, 1800);
    assert.deepEqual(scenarios.map(play), expected);

    const [[name, value]] = Object.entries(scenarios[0].tunables);
    const nudged = (scenario) => ({ ...scenario, tunables: { ...scenario.tunables, [name]: nextFloat(value) } });
    assert.notDeepEqual(scenarios.map(nudged).map(play), expected);
  });
}

test("a level file gives the world that it gives Rust", async () => {
  const corner = (index) => `v ${(index % 9) * 7 - 30} ${Math.sin(index) - 1.5} ${Math.floor(index / 9) * -7 + 9}`;
  const cells = Array.from({ length: 72 }, (_, index) => index + 1).filter((index) => index % 9 > 0);
  const faces = cells.map((index) => `f ${index} ${index + 1} ${index + 10} ${index + 9}`);
  write(
    "hills.obj",
    ["o hills@ice", ...Array.from({ length: 81 }, (_, index) => corner(index)), ...faces].join("\r\n"),
  );
  const scenario = { ...scenarioOf("first_person", 3), level: { file: "hills.obj", scale: 1.3 } };
  const level = await loadLevel("hills.obj", readFileSync(join(folder, "hills.obj")), { scale: 1.3 });
  const expected = trace(scenario);
  assert.ok(expected.some((tick) => tick.grounded));
  assert.deepEqual([...replay(scenario, level)], expected);
});

test("all of it but the level loaders has not grown past 520 KB gzipped", (t) => {
  const installed = join(folder, "node_modules/surefoot");
  const options = {
    entryPoints: [join(installed, "dist/index.js")],
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  };
  const files = [
    buildSync(options).outputFiles[0].contents,
    readFileSync(join(installed, "wasm/main/bindings_bg.wasm")),
  ];
  const [script, module] = files.map((contents) => gzipSync(contents, { level: 9 }).length);
  t.diagnostic(`${script} bytes of JavaScript and ${module} of WebAssembly`);
  assert.ok(script + module < 520_000);
});
