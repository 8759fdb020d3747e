import type { Ground, Wishes } from "./character.js";
import { native } from "./native.js";
import { State } from "./state.js";
import { type Button, buttonBits, buttonNames, finite, refuseUnknown, type Vec2, type Vec2Like, xy } from "./values.js";

export interface Ground2d extends Ground {
  readonly normal: Vec2;
  readonly isOneWay: boolean;
}

type Shown = Pick<
  Character2d,
  "position" | "velocity" | "ground" | "wallNormal" | "isOnCeiling" | "facesLeft" | "frozen" | "disabled"
>;

/** All that a 2D character carries from one tick to the next. */
export class Character2d extends State<Shown> {
  constructor(position: Vec2Like = [0, 0]) {
    super(native().character_2d_at(...xy(position, "position")));
  }

  /** Of its centre. */
  get position(): Vec2 {
    return this.shown.position;
  }

  get velocity(): Vec2 {
    return this.shown.velocity;
  }

  set velocity(velocity: Vec2Like) {
    native().change_character_2d(this.changing, native().Change2d.Velocity, ...xy(velocity, "velocity"));
  }

  /** What it stands on. */
  get ground(): Ground2d | undefined {
    return this.shown.ground;
  }

  get isGrounded(): boolean {
    return this.ground !== undefined;
  }

  /** Of the wall that it touches. */
  get wallNormal(): Vec2 | undefined {
    return this.shown.wallNormal;
  }

  get isOnWall(): boolean {
    return this.wallNormal !== undefined;
  }

  get isOnCeiling(): boolean {
    return this.shown.isOnCeiling;
  }

  get facesLeft(): boolean {
    return this.shown.facesLeft;
  }

  /** While set, its commands move nothing and press nothing. */
  get frozen(): boolean {
    return this.shown.frozen;
  }

  set frozen(frozen: boolean) {
    native().change_character_2d(this.changing, native().Change2d.Frozen, Number(frozen), 0);
  }

  /** While set, a step does nothing. */
  get disabled(): boolean {
    return this.shown.disabled;
  }

  set disabled(disabled: boolean) {
    native().change_character_2d(this.changing, native().Change2d.Disabled, Number(disabled), 0);
  }

  /** Gives it an up of its own, or with none the controller's again. */
  setUp(up?: Vec2Like): void {
    const { Up, UsualUp } = native().Change2d;
    native().change_character_2d(this.changing, up ? Up : UsualUp, ...xy(up ?? [0, 0], "up"));
  }

  /** Adds to the next step's motion, and not to the velocity. */
  moveBy(displacement: Vec2Like): void {
    native().change_character_2d(this.changing, native().Change2d.MoveBy, ...xy(displacement, "displacement"));
  }

  /** Returns whether it stands on a one-way platform, through which it then falls. */
  dropThrough(): boolean {
    return native().drop_through(this.changing);
  }

  /** Takes it off its ground, and has the next step first push it out of any solid that is not dynamic. */
  recover(): void {
    native().change_character_2d(this.changing, native().Change2d.Recover, 0, 0);
  }

  /** Keeps its velocity, and has it `recover` there. */
  teleport(position: Vec2Like): void {
    native().change_character_2d(this.changing, native().Change2d.Teleport, ...xy(position, "position"));
  }

  /** Where to draw it, so far from its last tick but one to its last. */
  drawnAt(fraction: number): Vec2 {
    return native().drawn_at(this.words, finite(fraction, "fraction"));
  }

  /** @internal */
  protected show(): unknown {
    return native().show_character_2d(this.words);
  }
}

/** One tick of a 2D player's wishes. Its movement is right and down. */
export class Command2d extends State<{ movement: Vec2; buttons: number }> {
  constructor(wishes: Pick<Wishes, "movement" | "buttons"> = {}) {
    refuseUnknown(wishes, ["movement", "buttons"]);
    super(native().command_2d(...xy(wishes.movement ?? [0, 0], "movement"), buttonBits(wishes.buttons)));
  }

  get movement(): Vec2 {
    return this.shown.movement;
  }

  get buttons(): Button[] {
    return buttonNames(this.shown.buttons);
  }

  /** @internal */
  protected show(): unknown {
    return native().show_command_2d(this.words);
  }
}
