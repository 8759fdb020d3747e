import type * as bindings from "../wasm/main/bindings.js";
import { Character2d, Command2d } from "./character2d.js";
import { type Events2d, events2dOf } from "./events.js";
import { native } from "./native.js";
import { type Recipe, recipeOf, type SwitchOptions, switchOf } from "./recipe.js";
import type { Kinematic2dSettings, PlatformerSettings } from "./settings.generated.js";
import { respelling } from "./spelling.js";
import { expect, finite, json, refuseUnknown, text, type Vec2 } from "./values.js";
import { rateOf, type TickOptions, World2d } from "./world.js";

/** What a game asks of a platformer directly. */
export interface Stride {
  /** The speed to the right, at once. */
  run?: number;
  /** An upward speed to leave the ground at. */
  jump?: number;
  /** Cuts a rising jump short. */
  letsGo?: boolean;
}

/** Moves 2D characters. It keeps nothing of theirs, so one serves any number. */
export abstract class Controller2d {
  /** @internal */
  readonly handle: bindings.Controller2d;
  /** @internal */
  readonly recipe: Recipe;

  /** @internal */
  constructor(recipe: Recipe) {
    this.handle = respelling(() => new (native().Controller2d)(json(recipe)));
    this.recipe = recipe;
  }

  get tickRate(): number {
    return this.recipe.tick_rate;
  }

  /** Runs one tick, in the world as it is at `world.tick`. */
  step(character: Character2d, command: Command2d, world: World2d): Events2d {
    expect(world, World2d, "world").checkRate(this.tickRate);
    const wishes = expect(command, Command2d, "command").words;
    return events2dOf(this.handle.step(changing(character), wishes, world.handle, world.tick));
  }

  /** The character's width and height. */
  size(character: Character2d): Vec2 {
    const [x = 0, y = 0] = this.handle.size(expect(character, Character2d, "character").words);
    return { x, y };
  }
}

/** Goes at the character's `velocity`, which the game sets, and slides along what it meets. */
export class Kinematic2d extends Controller2d {
  constructor(settings: Kinematic2dSettings = {}, options: TickOptions = {}) {
    super(recipeOf("kinematic2d", settings, rateOf(options)));
  }

  /** A step with no command. */
  advance(character: Character2d, world: World2d): Events2d {
    return this.step(character, new Command2d(), world);
  }
}

/** Runs and jumps, with coyote time, a jump buffer and wall jumps. */
export class Platformer extends Controller2d {
  constructor(settings: PlatformerSettings = {}, options: TickOptions = {}) {
    super(recipeOf("platformer", settings, rateOf(options)));
  }

  /** A step for a game that decides the speeds itself. */
  advance(character: Character2d, stride: Stride, world: World2d): Events2d {
    refuseUnknown(stride, ["run", "jump", "letsGo"]);
    expect(world, World2d, "world").checkRate(this.tickRate);
    const [run, jump] = [finite(stride.run ?? 0, "run"), finite(stride.jump ?? 0, "jump")];
    return events2dOf(this.handle.stride(changing(character), run, jump, !!stride.letsGo, world.handle, world.tick));
  }
}

/** Several 2D controllers by name, of which a character is under one at a time. It starts under the first. */
export class Switch2d<Name extends string = string> extends Controller2d {
  constructor(controllers: Record<Name, Controller2d>, options: SwitchOptions = {}) {
    const recipe = ([name, member]: [string, unknown]): [string, Recipe] => [
      name,
      expect(member, Controller2d, name).recipe,
    ];
    super(switchOf(Object.entries(controllers).map(recipe), options));
  }

  active(character: Character2d): Name {
    return this.handle.active(expect(character, Character2d, "character").words) as Name;
  }

  select(character: Character2d, name: Name): void {
    this.handle.select(changing(character), text(name, "name"));
  }
}

function changing(character: Character2d): Uint32Array {
  return expect(character, Character2d, "character").changing;
}
