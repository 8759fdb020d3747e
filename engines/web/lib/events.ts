import { named } from "./tags.js";
import { frozen, type Vec2, type Vec3 } from "./values.js";

/** What happened to a 3D character in a tick. */
export interface Events {
  readonly jumped: boolean;
  /** The speed at which it landed. */
  readonly landed?: number;
  /** How far a step raised or lowered it. */
  readonly stepped: number;
  /** The degrees by which its platform turned it. */
  readonly turned: number;
  /** The surface that it came onto. */
  readonly surface?: string;
  /** The mode that it changed to. */
  readonly mode?: string;
  readonly crushedBy?: number;
  readonly impacts: readonly Impact[];
  readonly triggers: readonly TriggerEvent[];
}

export interface Impact {
  readonly solid: number;
  readonly surface: string;
  readonly point: Vec3;
  readonly normal: Vec3;
  readonly speed: number;
}

export interface TriggerEvent {
  /** Its solid's id. */
  readonly trigger: number;
  readonly tag: string;
  readonly phase: "enter" | "stay" | "exit";
}

/** What happened to a 2D character in a tick. */
export interface Events2d {
  readonly jumped: boolean;
  readonly wallJumped: boolean;
  readonly wallSlid: boolean;
  /** The speed at which it landed. */
  readonly landed?: number;
  readonly stepped: number;
  /** How far its platform moved it. */
  readonly carried: Vec2;
  readonly crushedBy?: number;
  /** The first eight, in order. Each comes in every tick that the push lasts. */
  readonly impacts: readonly Impact2d[];
}

/** Something that a 2D character ran into. */
export interface Impact2d {
  readonly solid: number;
  readonly surface: string;
  readonly kind: "ground" | "wall" | "ceiling";
  readonly point: Vec2;
  /** From the solid to the character. */
  readonly normal: Vec2;
  /** How far the character had gone in this tick's move. */
  readonly distance: number;
}

const QUIET: Events = frozen({ jumped: false, stepped: 0, turned: 0, impacts: [], triggers: [] });
const QUIET_2D: Events2d = frozen({
  jumped: false,
  wallJumped: false,
  wallSlid: false,
  stepped: 0,
  carried: { x: 0, y: 0 },
  impacts: [],
});

/** @internal */
export const eventsOf = (shown: unknown): Events => named<Events | undefined>(shown) ?? QUIET;
/** @internal */
export const events2dOf = (shown: unknown): Events2d => named<Events2d | undefined>(shown) ?? QUIET_2D;
