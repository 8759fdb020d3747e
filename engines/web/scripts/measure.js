// Prints the package's size, and what a step costs through it.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { Character, Command, FirstPerson, init, World } from "surefoot";

const [CHARACTERS, TICKS] = [64, 2000];

for (const [entry, module] of [
  ["index", "main"],
  ["levels", "levels"],
]) {
  const entryPoints = [fileURLToPath(new URL(`../dist/${entry}.js`, import.meta.url))];
  const { outputFiles } = buildSync({ entryPoints, bundle: true, minify: true, format: "esm", write: false });
  const files = [
    ...outputFiles.map((file) => file.contents),
    readFileSync(new URL(`../wasm/${module}/bindings_bg.wasm`, import.meta.url)),
  ];
  const total = (/** @type {(contents: Uint8Array) => Uint8Array} */ pack) =>
    Math.round(files.reduce((sum, file) => sum + pack(file).length, 0) / 1000);
  console.log(
    `${module}: ${total((file) => gzipSync(file, { level: 9 }))} KB by gzip, ${total(brotliCompressSync)} KB by Brotli`,
  );
}

await init();
const crates = Array.from({ length: 400 }, (_, index) => ({
  box: { x: 2, y: 0.25 * (1 + (index % 7)), z: 2 },
  position: { x: 5 * (index % 20) - 48, y: 0, z: 5 * Math.floor(index / 20) - 48 },
}));
const [world, controller] = [new World([{ box: [900, 1, 900], position: [0, -0.5, 0] }, ...crates]), new FirstPerson()];
const players = Array.from({ length: CHARACTERS }, (_, index) => new Character([index - 32, 2, 0]));
const times = Array.from({ length: TICKS }, (_, tick) => {
  const [command, start] = [
    new Command({ movement: [0, 1], yaw: tick / 2, buttons: tick % 90 ? [] : ["jump"] }),
    performance.now(),
  ];
  world.tick++;
  for (const player of players) controller.step(player, command, world);
  return (1000 * (performance.now() - start)) / CHARACTERS;
});
console.log(`a first-person step: ${times.sort((one, other) => one - other)[TICKS / 2]?.toFixed(1)} µs at the median`);
