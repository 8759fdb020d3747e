import { native } from "../native.js";
import { whole } from "../values.js";
import type { Entity } from "./field.js";
import type { Kind } from "./protocol.js";

/** What a predicted step is told besides the state and the input. It holds only during that step. */
export interface Step<Happenings = undefined> {
  /** The tick that the input belongs to. A client replays old ones. */
  readonly tick: number;
  /** In seconds, as an `f32`. */
  readonly dt: number;
  readonly entity: Entity;
  /** Whether this tick has been run before. Change the state alike either way. */
  readonly isReplay: boolean;
  /** For players: what their controller has just done. */
  readonly events: Happenings;
  /** Whether to play an effect: true only once for about this tick, however often it is replayed. */
  once(key: number): boolean;
  /** Adds an entity of the same owner at once, which the server's step confirms or rejects. */
  spawn<T>(kind: Kind<T, unknown>, state: T): void;
  despawn(): void;
  /** Says that the entity did not pass through the space between its last position and this one. */
  teleport(): void;
}

/** The same step as the server's. Change `state`, or return a new one. */
// biome-ignore lint/suspicious/noConfusingVoidType: a step that changes its state returns nothing
export type Predict<T, Input, Happenings> = (state: T, input: Input, step: Step<Happenings>) => T | void;

/** @internal */
export type Deeds = (deed: number, number: number, words: Uint32Array) => boolean;

/** @internal */
export function stepOf<Happenings>(
  facts: Float64Array,
  events: Happenings,
  deeds: Deeds,
  check: (kind: Kind<unknown, unknown>) => number,
): Step<Happenings> {
  const [tick = 0, dt = 0, entity, isReplay] = facts;
  const [{ Once, Spawn, Despawn, Teleport }, none] = [native().Deed, new Uint32Array()];
  return {
    tick,
    dt,
    entity: entity as Entity,
    isReplay: isReplay === 1,
    events,
    once: (key) => deeds(Once, whole(key, "key"), none),
    spawn: (kind, state) => void deeds(Spawn, check(kind), kind.state.pack(state, kind.name)),
    despawn: () => void deeds(Despawn, 0, none),
    teleport: () => void deeds(Teleport, 0, none),
  };
}
