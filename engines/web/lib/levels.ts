import start, * as bindings from "../wasm/levels/bindings.js";
import { loader, type WasmSource } from "./module.js";
import { bytesOf, finite, json, refuseUnknown, text, type Vec2, type Vec3 } from "./values.js";

/** A GLB has its names first, and then bytes that only look like more. */
const MOST_MARKS = 1024;

const load = loader(start, () => new URL("../wasm/levels/bindings_bg.wasm", import.meta.url));

/** Give it to `new World`. The same file gives a Rust server the same world, bit for bit. */
export interface Level {
  /** Of each solid's object, in the order of their ids. */
  readonly names: readonly string[];
  /** The file's own, or else some that were found on its main floor. */
  readonly spawns: readonly { readonly position: Vec3; readonly yaw: number }[];
  readonly bounds: { readonly min: Vec3; readonly max: Vec3 };
  /** @internal */
  readonly marks: readonly string[];
  /** @internal */
  readonly solids: Uint8Array;
}

/** Give it to `new World2d`. */
export interface Level2d {
  readonly spawns: readonly Vec2[];
  readonly bounds: { readonly min: Vec2; readonly max: Vec2 };
  /** @internal */
  readonly solids: Uint8Array;
}

export interface LevelOptions {
  /** Multiplies every length. Default: 1, at which a metre is one unit of a mesh and 40 of a `.map`. */
  scale?: number;
  wasm?: WasmSource;
}

export interface Level2dOptions {
  /** The layers, classes, properties or IntGrid values that block. Default: the usual names. */
  solid?: readonly string[];
  /** Those that block only from above. */
  oneWay?: readonly string[];
  /** The objects where players start. */
  spawn?: string;
  /** The one level or world to take from an LDtk project. */
  level?: string;
  wasm?: WasmSource;
}

type Point = [number, number, number];

/** Reads an OBJ, glTF, GLB or `.map` file that needs no other. Its `name` tells the format. */
export async function loadLevel(
  name: string,
  contents: ArrayBuffer | Uint8Array,
  options: LevelOptions = {},
): Promise<Level> {
  refuseUnknown(options, ["scale", "wasm"]);
  await load(options.wasm);
  const [solids, { names, spawns, bounds }] = take(
    bindings.load(text(name, "name"), bytesOf(contents, "contents"), finite(options.scale ?? 1, "scale")),
  );
  const point = ([x, y, z]: Point) => ({ x, y, z });
  return {
    names,
    marks: marksIn(bytesOf(contents, "contents")),
    spawns: spawns.map(([position, yaw]: [Point, number]) => ({ position: point(position), yaw })),
    bounds: { min: point(bounds[0]), max: point(bounds[1]) },
    solids,
  };
}

/** Reads a Tiled map or an LDtk project that needs no other file. Its `name` tells the format. */
export async function loadLevel2d(
  name: string,
  contents: ArrayBuffer | Uint8Array,
  { wasm, ...choices }: Level2dOptions = {},
): Promise<Level2d> {
  await load(wasm);
  const [solids, { spawns, bounds }] = take(
    bindings.load_2d(text(name, "name"), bytesOf(contents, "contents"), json(choices)),
  );
  const point = ([x, y]: Point) => ({ x, y });
  return { spawns: spawns.map(point), bounds: { min: point(bounds[0]), max: point(bounds[1]) }, solids };
}

/** The library keeps only the hashes of surfaces, and some are named by materials. */
function marksIn(contents: Uint8Array): string[] {
  const marks = new Set<string>();
  for (const [mark] of new TextDecoder().decode(contents).matchAll(/@[\p{L}\p{N}]+/gu)) {
    if (marks.add(mark).size === MOST_MARKS) break;
  }
  return [...marks];
}

function take(loaded: bindings.Loaded) {
  const taken = [loaded.solids, JSON.parse(loaded.facts)] as const;
  loaded.free();
  return taken;
}
