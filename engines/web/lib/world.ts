import type * as bindings from "../wasm/main/bindings.js";
import type { Level, Level2d } from "./levels.js";
import { native } from "./native.js";
import { addSolid, type Placement, placed, type Solid } from "./solids.js";
import { addSolid2d, type Placement2d, placed2d, type Solid2d } from "./solids2d.js";
import { learnFrom, named } from "./tags.js";
import {
  json,
  type Quat,
  refuseUnknown,
  type Vec2,
  type Vec2Like,
  type Vec3,
  type Vec3Like,
  whole,
  within,
  xy,
  xyz,
} from "./values.js";

const ALL_LAYERS = 2 ** 32 - 1;
const LAST_TICK = 2 ** 48;

export interface TickOptions {
  /** Ticks a second. A world and its controllers must agree. Default: 60. */
  tickRate?: number;
}

/** Where a ray met a solid. */
export interface Hit<Vector = Vec3> {
  /** Of the ray's motion, from 0 to 1. */
  readonly fraction: number;
  readonly point: Vector;
  readonly normal: Vector;
  readonly solid: number;
  readonly surface: string;
}

/** What the worlds of both dimensions have. A solid's id is its place in the order that they were given in. */
export abstract class Stage {
  readonly tickRate: number;
  /** @internal */
  isChanged = false;
  #tick = 0;
  #handle: bindings.World | bindings.World2d | undefined;

  /** @internal */
  constructor(handle: bindings.World | bindings.World2d, tickRate: number) {
    this.#handle = handle;
    this.tickRate = tickRate;
  }

  /** The moment that steps, rays and changes are about. Add 1 before each tick, which moves the platforms. */
  get tick(): number {
    return this.#tick;
  }

  set tick(tick: number) {
    this.#tick = whole(tick, "tick", 0, LAST_TICK);
  }

  /** With those that were removed. */
  get solidCount(): number {
    return this.live.solid_count();
  }

  /** Takes a solid away from this tick on. */
  remove(solid: number): void {
    this.live.remove(whole(solid, "solid"), this.#tick);
    this.isChanged = true;
  }

  /** Frees its memory now. The garbage collector would do that some time later. */
  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  /** @internal */
  get live(): bindings.World | bindings.World2d {
    if (!this.#handle) throw new Error("the world has been disposed of");
    return this.#handle;
  }

  /** @internal */
  checkRate(tickRate: number): void {
    if (tickRate !== this.tickRate) {
      throw new RangeError(`the world has ${this.tickRate} ticks a second, but the controller has ${tickRate}`);
    }
  }
}

/** The solids that 3D characters move among: metres, with +Y up and -Z forward. */
export class World extends Stage {
  constructor(solids: Iterable<Solid> | Level, options?: TickOptions);
  /** @internal */
  constructor(followed: bindings.World, options: TickOptions);
  constructor(source: Iterable<Solid> | Level | bindings.World, options: TickOptions = {}) {
    const [{ World, Solids }, tickRate] = [native(), rateOf(options)];
    super(source instanceof World ? source : new World(fill(new Solids(), source, addSolid), tickRate), tickRate);
  }

  /** Adds a solid from this tick on, and returns its id. */
  add(solid: Solid): number {
    const id = this.handle.add(fill(new (native().Solids)(), [solid], addSolid), this.tick);
    this.isChanged = true;
    return id;
  }

  /** Moves a solid during this tick, carrying and pushing characters. What is left out stays. */
  move(solid: number, to: Placement): void {
    this.#place(solid, to, true);
  }

  /** Puts a solid elsewhere, without its riders. */
  teleport(solid: number, to: Placement): void {
    this.#place(solid, to, false);
  }

  /** Where a solid is, if it exists then. */
  pose(solid: number, tick = this.tick): { position: Vec3; rotation: Quat } | undefined {
    return this.handle.pose(whole(solid, "solid"), whole(tick, "tick", 0, LAST_TICK));
  }

  /** The first solid on the way from `origin` to `origin + motion`. */
  ray(origin: Vec3Like, motion: Vec3Like, layers = ALL_LAYERS): Hit | undefined {
    const line = Float32Array.of(...xyz(origin, "origin"), ...xyz(motion, "motion"));
    return named(this.handle.ray(line, whole(layers, "layers"), this.tick));
  }

  /** For drawing one of the first solids: nine numbers for each triangle, relative to its pose. Round shapes have none. */
  triangles(solid: number): Float32Array | undefined {
    return this.handle.triangles(whole(solid, "solid"));
  }

  #place(solid: number, to: Placement, carries: boolean): void {
    const now = this.pose(solid);
    const [position, rotation] = [
      to.position ?? now?.position,
      to.rotation ?? (to.yaw === undefined ? now?.rotation : undefined),
    ];
    this.handle.place(solid, this.tick, json(placed({ ...to, position, rotation })), carries);
    this.isChanged = true;
  }

  /** @internal */
  get handle(): bindings.World {
    return this.live as bindings.World;
  }
}

/** The solids that 2D characters move among. */
export class World2d extends Stage {
  constructor(solids: Iterable<Solid2d> | Level2d, options?: TickOptions);
  /** @internal */
  constructor(followed: bindings.World2d, options: TickOptions);
  constructor(source: Iterable<Solid2d> | Level2d | bindings.World2d, options: TickOptions = {}) {
    const [{ World2d, Solids2d }, tickRate] = [native(), rateOf(options)];
    super(
      source instanceof World2d ? source : new World2d(fill(new Solids2d(), source, addSolid2d), tickRate),
      tickRate,
    );
  }

  /** Adds a solid from this tick on, and returns its id. */
  add(solid: Solid2d): number {
    const id = this.handle.add(fill(new (native().Solids2d)(), [solid], addSolid2d), this.tick);
    this.isChanged = true;
    return id;
  }

  /** Moves a solid during this tick, carrying and pushing characters. What is left out stays. */
  move(solid: number, to: Placement2d): void {
    this.#place(solid, to, true);
  }

  /** Puts a solid elsewhere, without its riders. */
  teleport(solid: number, to: Placement2d): void {
    this.#place(solid, to, false);
  }

  /** Where a solid is, if it exists then. */
  pose(solid: number, tick = this.tick): { position: Vec2; angle: number } | undefined {
    return this.handle.pose(whole(solid, "solid"), whole(tick, "tick", 0, LAST_TICK));
  }

  /** The first solid on the way from `origin` to `origin + motion`. */
  ray(origin: Vec2Like, motion: Vec2Like, layers = ALL_LAYERS): Hit<Vec2> | undefined {
    const line = Float32Array.of(...xy(origin, "origin"), ...xy(motion, "motion"));
    return named(this.handle.ray(line, whole(layers, "layers"), this.tick));
  }

  /** For drawing one of the first solids where it was put: convex outlines, each grown by its radius. */
  parts(solid: number): { points: Vec2[]; radius: number }[] | undefined {
    return this.handle.parts(whole(solid, "solid"));
  }

  #place(solid: number, to: Placement2d, carries: boolean): void {
    const now = this.pose(solid);
    const [position, angle] = [to.position ?? now?.position, to.angle ?? now?.angle];
    this.handle.place(solid, this.tick, json(placed2d({ ...to, position, angle })), carries);
    this.isChanged = true;
  }

  /** @internal */
  get handle(): bindings.World2d {
    return this.live as bindings.World2d;
  }
}

/** @internal */
export function rateOf(options: TickOptions, others: readonly string[] = []): number {
  refuseUnknown(options, ["tickRate", ...others]);
  return whole(options.tickRate ?? 60, "tickRate", 1);
}

function fill<Builder extends bindings.Solids | bindings.Solids2d, Item>(
  builder: Builder,
  source: Iterable<Item> | Level | Level2d,
  add: (builder: Builder, solid: Item) => void,
): Builder {
  if (typeof source !== "object" || source === null) throw new TypeError("a world is made of an array of solids");
  if (Symbol.iterator in source) {
    for (const [index, solid] of [...source].entries()) within(`solid ${index}`, () => add(builder, solid));
  } else if (source.solids instanceof Uint8Array && "names" in source === builder instanceof native().Solids) {
    builder.add_loaded(source.solids);
    if ("names" in source) [...source.names, ...source.marks].forEach(learnFrom);
  } else {
    throw new TypeError("a world is made of an array of solids, or of a level of its own dimension");
  }
  return builder;
}
