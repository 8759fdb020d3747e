// What the package's entry points export, read from the built declaration files.

import { readFileSync } from "node:fs";

const HOME = new URL("../../", import.meta.url);
const COMMENTS = /\/\*.*?\*\//gs;
const NAME = /^(export )?(?:declare )?(?:abstract )?(?:class|interface|type|function|const) (\w+)/;
const FORWARD = /^export (?:type )?(?:\{(.*)\}|\*) from "(.*)";$/s;

/** The compiler indents all of a statement but its first line and what closes it. */
function statementsOf(file) {
  const source = readFileSync(new URL(file.href.replace(/\.js$/, ".d.ts")), "utf8");
  // A comment in a union breaks its line.
  const lines = source
    .replace(COMMENTS, "")
    .replace(/(?<==)\s+(?=\{)|\s+(?=\|)/g, " ")
    .split(/\r?\n/);
  const kept = lines.filter((line) => !["", "#private;"].includes(line.trim()));
  return kept.join("\n").split(/\n(?=\w)/);
}

/** Each has its file, since names that are not exported may repeat. */
function declaredIn(file) {
  return statementsOf(file).flatMap((text) => {
    const [, exported, name] = NAME.exec(text) ?? [];
    return name ? [{ name, file, isExported: !!exported, text: text.replace(/^(export )?(declare )?/, "") }] : [];
  });
}

function exportsOf(file) {
  const forwarded = statementsOf(file).flatMap((text) => {
    const [, list, from] = FORWARD.exec(text) ?? [];
    const names = list?.split(",").map((name) => name.trim());
    return (from ? exportsOf(new URL(from, file)) : []).flatMap((found) => {
      if (names?.includes(found.name) && !text.startsWith("export type")) return [found];
      const isType = !names || names.includes(found.name) || names.includes(`type ${found.name}`);
      return isType ? [{ ...found, text: found.text.replace(/^(?=(abstract )?class)/, "(type only) ") }] : [];
    });
  });
  return [...forwarded, ...declaredIn(file).filter(({ isExported }) => isExported)];
}

/** The declarations of its own file that one of these is spelt with, and so on. */
function withHelpers(all) {
  for (const { file, text } of all) {
    const isNew = (helper) => !all.some((known) => known.name === helper.name && known.file.href === file.href);
    all.push(...declaredIn(file).filter((helper) => isNew(helper) && text.split(/\W/).includes(helper.name)));
  }
  return all;
}

/** The listing, and the names that it needs from other files but that no entry point exports. */
export function readApi() {
  const { name, exports } = JSON.parse(readFileSync(new URL("package.json", HOME), "utf8"));
  const entries = Object.entries(exports).map(([path, file]) => ({
    title: name + path.slice(1),
    declared: file.endsWith(".js") ? exportsOf(new URL(file, HOME)) : [],
  }));
  const exported = entries.flatMap(({ declared }) => declared);
  const helpers = withHelpers([...exported]).slice(exported.length);
  const byName = (one, other) => Number(one.name > other.name) - Number(one.name < other.name);
  const sections = [...entries, { title: "Not exported, but part of the above", declared: helpers }].map(
    ({ title, declared }) => [`# ${title}`, ...declared.toSorted(byName).map(({ text }) => text)].join("\n"),
  );
  const all = [...exported, ...helpers];
  const imported = all.flatMap(({ file }) => statementsOf(file).filter((text) => text.startsWith("import")));
  const names = imported.flatMap((text) => /\{(.*)\}/s.exec(text)?.[1].match(/\w+(?=\s*(,|$))/g) ?? []);
  const used = new Set(all.flatMap(({ text }) => text.split(/\W/)));
  const unnameable = [...names, ...helpers.filter((helper) => helper.isExported).map((helper) => helper.name)].filter(
    (name) => used.has(name) && !exported.some((known) => known.name === name),
  );
  return { listing: `${sections.join("\n\n")}\n`, unnameable: [...new Set(unnameable)] };
}
