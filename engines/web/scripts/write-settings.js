// Writes the settings' types from the library's own descriptions, so that the two cannot differ.

import { readFileSync, writeFileSync } from "node:fs";
import { describe_settings, initSync } from "../wasm/describe/bindings.js";

const PAIR = "readonly [number, number]";
const TRIPLE = "readonly [number, number, number]";
const BUTTONS = "readonly Button[]";

/** What a default does not tell. @type {Record<string, string>} */
const TYPES = {
  "KinematicSettings.shape": `"capsule" | "sphere" | "box" | "hull"`,
  shape: `{ box: { size: ${PAIR} } } | { circle: { radius: number } } | { capsule: { radius: number; height: number } }`,
  motionMode: `"surface" | "free"`,
  feel: `"topDown" | "thrust" | "blob"`,
  points: `readonly (${TRIPLE})[]`,
  offset: TRIPLE,
  splitButtons: BUTTONS,
  ejectButtons: BUTTONS,
  toggle: BUTTONS,
};

/** @param {string} text */
const camel = (text) => text.replace(/(?<=[a-z0-9])_([a-z])/g, (_, small) => small.toUpperCase());

/** @param {string} owner @param {string} name @param {unknown} usual */
function typeOf(owner, name, usual) {
  const vector = Array.isArray(usual) ? { 2: PAIR, 3: TRIPLE }[usual.length] : undefined;
  const type = TYPES[`${owner}.${name}`] ?? TYPES[name] ?? vector ?? typeof usual;
  if (type === "object") throw new Error(`${owner}.${name} needs an entry in TYPES`);
  return type;
}

initSync({ module: readFileSync(new URL("../wasm/describe/bindings_bg.wasm", import.meta.url)) });
const lines = [`import type { Button } from "./values.js";`];
for (const [owner, presets, fields] of JSON.parse(describe_settings())) {
  lines.push("", `export interface ${owner} {`);
  if (presets.length > 1) {
    const names = presets.map((/** @type {string} */ name) => `"${camel(name)}"`);
    lines.push("  /** What the other settings start from. */", `  preset?: ${names.join(" | ")};`);
  }
  for (const [name, help, usual, range] of fields) {
    const limits = range
      ? ` From ${range.map((/** @type {number} */ end) => Number(end.toPrecision(6))).join(" to ")}.`
      : "";
    const fallback = usual === null ? "" : ` Default: \`${JSON.stringify(usual)}\`.`;
    lines.push(
      `  /** ${camel(help)}${limits}${fallback} */`,
      `  ${camel(name)}?: ${typeOf(owner, camel(name), usual)};`,
    );
  }
  lines.push("}");
}
writeFileSync(new URL("../lib/settings.generated.ts", import.meta.url), `${lines.join("\n")}\n`);
