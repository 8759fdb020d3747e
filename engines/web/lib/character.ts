import { native } from "./native.js";
import { State } from "./state.js";
import { tagOf } from "./tags.js";
import {
  type Button,
  buttonBits,
  buttonNames,
  finite,
  type Look,
  type Quat,
  refuseUnknown,
  type Vec2,
  type Vec2Like,
  type Vec3,
  type Vec3Like,
  xy,
  xyz,
} from "./values.js";

export interface Ground {
  readonly solid: number;
  readonly surface: string;
}

type Shown = Pick<
  Character,
  | "position"
  | "velocity"
  | "look"
  | "ground"
  | "crouch"
  | "facing"
  | "up"
  | "rotation"
  | "frozen"
  | "mode"
  | "modifiers"
>;

/** All that a 3D character carries from one tick to the next, under any controller. */
export class Character extends State<Shown> {
  constructor(position: Vec3Like = [0, 0, 0]) {
    super(native().character_at(...xyz(position, "position")));
  }

  /** Of the feet, in metres. */
  get position(): Vec3 {
    return this.shown.position;
  }

  /** In m/s. Anything that is added upwards launches the character. */
  get velocity(): Vec3 {
    return this.shown.velocity;
  }

  set velocity(velocity: Vec3Like) {
    native().change_character(this.changing, native().Change.Velocity, ...xyz(velocity, "velocity"));
  }

  /** Where the last command looked. */
  get look(): Look {
    return this.shown.look;
  }

  set look({ yaw, pitch }: Look) {
    native().change_character(this.changing, native().Change.Look, finite(yaw, "yaw"), finite(pitch, "pitch"), 0);
  }

  /** What it stands on. */
  get ground(): Ground | undefined {
    return this.shown.ground;
  }

  get isGrounded(): boolean {
    return this.ground !== undefined;
  }

  /** From 0, standing, to 1. */
  get crouch(): number {
    return this.shown.crouch;
  }

  /** The yaw of the body, in degrees. Set to `undefined`, it follows the look. */
  get facing(): number {
    return this.shown.facing;
  }

  set facing(yaw: number | undefined) {
    const { Facing, FaceTheLook } = native().Change;
    native().change_character(
      this.changing,
      yaw === undefined ? FaceTheLook : Facing,
      finite(yaw ?? 0, "facing"),
      0,
      0,
    );
  }

  /** Against gravity. A new one is taken in the next step. */
  get up(): Vec3 {
    return this.shown.up;
  }

  set up(up: Vec3Like) {
    native().change_character(this.changing, native().Change.Up, ...xyz(up, "up"));
  }

  /** From the world's axes to those of its up. */
  get rotation(): Quat {
    return this.shown.rotation;
  }

  /** While set, its commands move nothing and press nothing. */
  get frozen(): boolean {
    return this.shown.frozen;
  }

  set frozen(frozen: boolean) {
    native().change_character(this.changing, native().Change.Frozen, Number(frozen), 0, 0);
  }

  /** Such as `"swim"`, or `""` on foot. A new one is taken in the next step, if the controller has it. */
  get mode(): string {
    return this.shown.mode;
  }

  set mode(mode: string) {
    native().set_mode(this.changing, tagOf(mode));
  }

  get modifiers(): readonly string[] {
    return this.shown.modifiers;
  }

  /** Starts one of the controller's modifiers, or starts it again. Returns whether there was room for it. A step drops one that its controller lacks. */
  applyModifier(name: string): boolean {
    return native().set_modifier(this.changing, tagOf(name), true);
  }

  removeModifier(name: string): void {
    native().set_modifier(this.changing, tagOf(name), false);
  }

  /** Whether it is inside a trigger with this tag. */
  isIn(trigger: string): boolean {
    return native().is_in(this.words, tagOf(trigger));
  }

  teleport(position: Vec3Like): void {
    native().change_character(this.changing, native().Change.Teleport, ...xyz(position, "position"));
  }

  /** @internal */
  protected show(): unknown {
    return native().show_character(this.words);
  }
}

export interface Wishes {
  /** Right and forward, each from -1 to 1. */
  movement?: Vec2Like;
  /** In degrees. */
  yaw?: number;
  pitch?: number;
  /** Those that are held. */
  buttons?: readonly Button[];
}

/** One tick of a player's wishes, rounded as the wire carries them. */
export class Command extends State<{ movement: Vec2; look: Look; buttons: number }> {
  constructor(wishes: Wishes = {}) {
    refuseUnknown(wishes, ["movement", "yaw", "pitch", "buttons"]);
    const { movement = [0, 0], yaw = 0, pitch = 0, buttons } = wishes;
    super(
      native().command(...xy(movement, "movement"), finite(yaw, "yaw"), finite(pitch, "pitch"), buttonBits(buttons)),
    );
  }

  get movement(): Vec2 {
    return this.shown.movement;
  }

  get look(): Look {
    return this.shown.look;
  }

  get buttons(): Button[] {
    return buttonNames(this.shown.buttons);
  }

  /** @internal */
  protected show(): unknown {
    return native().show_command(this.words);
  }
}
