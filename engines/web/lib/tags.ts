import { native } from "./native.js";

/** The simulation knows surfaces, triggers, modes and modifiers by a hash. These are the names that it was given. */
const names = new Map<number, string>();

/** @internal */
export function tagOf(name: string): number {
  if (typeof name !== "string") throw new TypeError(`a name must be a string, not ${String(name)}`);
  const tag = name === "" ? 0 : native().tag_of(name);
  names.set(tag, name);
  return tag;
}

/** @internal A name that only a server has used shows as its hash. */
export function nameOf(tag: number): string {
  return tag === 0 ? "" : (names.get(tag) ?? `#${tag.toString(16)}`);
}

/** @internal Learns the names that a level's object may have given. */
export function learnFrom(objectName: string): void {
  const word = /@([\p{L}\p{N}]+)/u.exec(objectName)?.[1];
  if (word) tagOf(word.replace(/[A-Z]/g, (capital) => capital.toLowerCase()));
}

/** @internal Turns the tags in what Rust has shown into names, in place. */
export function named<T>(shown: unknown): T {
  if (typeof shown === "object" && shown !== null) {
    const record = shown as Record<string, unknown>;
    for (const [key, value] of Object.entries(record)) {
      if (key === "modifiers") record[key] = (value as number[]).map(nameOf);
      else if (typeof value !== "number") named(value);
      else if (key === "surface" || key === "tag" || key === "mode") record[key] = nameOf(value);
    }
  }
  return shown as T;
}
