import type * as bindings from "../wasm/main/bindings.js";
import { native } from "./native.js";
import type { NetSettings } from "./net/protocol.js";
import type { SwitchOptions } from "./recipe.js";
import type { ArenaSettings } from "./settings.generated.js";
import { respell, respelling } from "./spelling.js";
import { restore, State } from "./state.js";
import {
  type Button,
  buttonBits,
  expect,
  finite,
  json,
  refuseUnknown,
  text,
  type Vec2,
  type Vec2Like,
  whole,
  within,
  xy,
} from "./values.js";
import { rateOf, type TickOptions, World2d } from "./world.js";

export interface Piece {
  readonly position: Vec2;
  readonly velocity: Vec2;
  readonly mass: number;
}

export interface ArenaEvents {
  /** Lumps that the game may add to its world. */
  readonly ejected: readonly Piece[];
  readonly splits: number;
  readonly merges: number;
  /** Whether a button changed its feel. */
  readonly switched: boolean;
  /** The first wall that each of its `pieces` ran into, in every tick that the push lasts. */
  readonly hits: readonly { readonly piece: number; readonly normal: Vec2 }[];
}

export type Obstacle = { centre: Vec2Like; radius: number } | { centre: Vec2Like; size: Vec2Like };

export interface ArenaOptions extends TickOptions, SwitchOptions {
  obstacles?: readonly Obstacle[];
  /** More ways of moving, after that of the arena's own settings, which is named `default`. */
  feels?: Record<string, ArenaSettings>;
}

/** The part of an arena that is drawn. */
export interface ArenaView {
  readonly centre: Vec2;
  readonly size: Vec2;
  readonly zoom: number;
}

/** A player in an arena. `Arena.spawn` makes one. */
export class ArenaPlayer extends State<Pick<ArenaPlayer, "pieces" | "centre" | "mass" | "facing" | "frozen">> {
  get pieces(): readonly Piece[] {
    return this.shown.pieces;
  }

  /** Of its mass. */
  get centre(): Vec2 {
    return this.shown.centre;
  }

  get mass(): number {
    return this.shown.mass;
  }

  /** In degrees, from +X towards +Y. */
  get facing(): number {
    return this.shown.facing;
  }

  /** While set, commands and time do nothing to it. */
  get frozen(): boolean {
    return this.shown.frozen;
  }

  set frozen(frozen: boolean) {
    native().freeze_arena_player(this.changing, !!frozen);
  }

  /** @internal */
  protected show(): unknown {
    return native().show_arena_player(this.words);
  }
}

/** One tick of an arena player's wishes. `pointer` is an offset from its centre, in the world's units. */
export class ArenaCommand extends State<object> {
  constructor(wishes: { movement?: Vec2Like; pointer?: Vec2Like; buttons?: readonly Button[] } = {}) {
    refuseUnknown(wishes, ["movement", "pointer", "buttons"]);
    const { movement = [0, 0], pointer = [0, 0], buttons } = wishes;
    super(native().arena_command(...xy(movement, "movement"), ...xy(pointer, "pointer"), buttonBits(buttons)));
  }

  /** @internal */
  protected show(): unknown {
    return {};
  }
}

/** A walled field seen from above, and the controller that moves walkers, ships or blobs in it. */
export class Arena {
  /** @internal */
  readonly handle: bindings.Arena;
  readonly tickRate: number;

  constructor(settings: ArenaSettings = {}, options: ArenaOptions = {}) {
    const obstacles = (options.obstacles ?? []).map((obstacle) => ({
      ...obstacle,
      centre: xy(obstacle.centre, "centre"),
      size: "size" in obstacle ? xy(obstacle.size, "size") : undefined,
    }));
    this.tickRate = rateOf(options, ["obstacles", "feels", "cycleOn"]);
    const [own, cycle] = [json(respell(settings)), buttonBits(options.cycleOn)];
    this.handle = respelling(() => new (native().Arena)(own, json(obstacles), this.tickRate, cycle));
    for (const [name, feel] of Object.entries(options.feels ?? {})) {
      within(`feel ${name}`, () => respelling(() => this.handle.add_feel(name, json(respell(feel ?? null)))));
    }
  }

  get bounds(): { min: Vec2; max: Vec2 } {
    const [min, max] = this.handle.bounds();
    return { min, max };
  }

  /** The net settings that fit it, which are those of Rust's `Arena::space`. */
  get space(): NetSettings {
    const [x = 0, y = 0, spaceSize, spaceResolution, maxSpeed] = this.handle.space();
    return { spaceCentre: [x, y, 0], spaceSize, spaceResolution, maxSpeed };
  }

  /** For `Protocol.addFingerprint`: the fields of Rust's `Motor::fingerprint` and `Arena::fingerprint`. */
  get fingerprints(): { motor: Record<string, string>; walls: Record<string, string> } {
    const fields = (flat: string[]) =>
      Object.fromEntries(flat.flatMap((name, at) => (at % 2 ? [] : [[name, flat[at + 1] ?? ""]])));
    return { motor: fields(this.handle.fingerprint(false)), walls: fields(this.handle.fingerprint(true)) };
  }

  /** A new player, with room for one piece or for 16. */
  spawn(position: Vec2Like, pieces: 1 | 16 = 16): ArenaPlayer {
    return restore(ArenaPlayer, this.handle.spawn(...xy(position, "position"), splits(pieces)));
  }

  /** Runs one tick. The solids of `world` are walls too. */
  step(player: ArenaPlayer, command: ArenaCommand, world?: World2d): ArenaEvents {
    const [state, wishes] = [
      expect(player, ArenaPlayer, "player").changing,
      expect(command, ArenaCommand, "command").words,
    ];
    if (!world) return this.handle.step(state, wishes);
    expect(world, World2d, "world").checkRate(this.tickRate);
    return this.handle.step_in(state, wishes, world.handle, world.tick);
  }

  /** The name of the feel that moves a player. */
  active(player: ArenaPlayer): string {
    return this.handle.active(expect(player, ArenaPlayer, "player").words);
  }

  /** Gives a player the feel of this name. It keeps its pieces as they are. */
  select(player: ArenaPlayer, name: string): void {
    this.handle.select(expect(player, ArenaPlayer, "player").changing, text(name, "name"));
  }

  radius(mass: number): number {
    return this.handle.radius(finite(mass, "mass"));
  }

  /** Adds mass to one of the player's `pieces`, and returns how much it took. */
  feed(player: ArenaPlayer, piece: number, mass: number): number {
    return this.handle.feed(
      expect(player, ArenaPlayer, "player").changing,
      whole(piece, "piece"),
      finite(mass, "mass"),
    );
  }
}

/** Follows a player, and zooms out as it grows. */
export class ArenaCamera {
  /** @internal */
  readonly handle: bindings.ArenaCamera;

  constructor(settings: ArenaSettings = {}) {
    this.handle = respelling(() => new (native().ArenaCamera)(json(respell(settings))));
  }

  /** Call it in each frame. Scale the view to cover the window: `max(width / size.x, height / size.y)`. */
  follow(player: ArenaPlayer, seconds: number): ArenaView {
    return this.handle.follow(expect(player, ArenaPlayer, "player").words, finite(seconds, "seconds"));
  }

  /** Has the next frame jump to the player, as after a respawn. */
  snap(): void {
    this.handle.snap();
  }
}

/** Food, placed by the settings' seed. It starts empty. */
export class Pellets {
  readonly #handle: bindings.Pellets;

  constructor(settings: ArenaSettings = {}) {
    this.#handle = respelling(() => new (native().Pellets)(json(respell(settings))));
  }

  /** Places all that are missing, and returns how many. */
  fill(arena: Arena): number {
    return this.#handle.fill(expect(arena, Arena, "arena").handle, true);
  }

  /** Places one tick's worth. */
  refill(arena: Arena): number {
    return this.#handle.fill(expect(arena, Arena, "arena").handle, false);
  }

  /** Removes those that a piece can eat, and returns their mass. */
  eat(arena: Arena, { position, mass }: Piece): number {
    return this.#handle.eat(expect(arena, Arena, "arena").handle, ...xy(position, "position"), finite(mass, "mass"));
  }

  /** Takes what a server's `Scatter::write_changes` wrote. */
  apply(changes: Uint8Array): void {
    this.#handle.apply(expect(changes, Uint8Array, "changes"));
  }

  within({ centre, size }: { centre: Vec2Like; size: Vec2Like }): { index: number; position: Vec2; radius: number }[] {
    return this.#handle.within(...xy(centre, "centre"), ...xy(size, "size"));
  }
}

/** @internal */
export function splits(pieces: 1 | 16): boolean {
  if (pieces !== 1 && pieces !== 16) throw new RangeError(`pieces is ${pieces}; it must be 1 or 16`);
  return pieces === 16;
}
