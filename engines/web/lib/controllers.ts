import type * as bindings from "../wasm/main/bindings.js";
import { Character, Command } from "./character.js";
import { type Events, eventsOf } from "./events.js";
import { native } from "./native.js";
import { type Recipe, recipeOf, type SwitchOptions, switchOf } from "./recipe.js";
import type * as settings from "./settings.generated.js";
import { respell, respelling } from "./spelling.js";
import { tagOf } from "./tags.js";
import { expect, finite, json, text, type Vec3Like, xyz } from "./values.js";
import { rateOf, type TickOptions, World } from "./world.js";

export interface ControllerOptions extends TickOptions {
  /** What solids with these surfaces do. */
  surfaces?: Record<string, settings.SurfaceSettings>;
  /** What `Character.applyModifier` can start. */
  modifiers?: Record<string, settings.ModifierSettings>;
  /** Ladders and water are triggers with the tags `ladder` and `water`. */
  modes?: {
    ladder?: settings.LadderSettings;
    swim?: settings.SwimSettings;
    slide?: settings.SlideSettings;
    noclip?: settings.NoclipSettings;
  };
}

/** Moves 3D characters. It keeps nothing of theirs, so one serves any number. */
export abstract class Controller {
  /** @internal */
  readonly handle: bindings.Controller;
  /** @internal */
  readonly recipe: Recipe;

  /** @internal */
  constructor(recipe: Recipe) {
    this.handle = respelling(() => new (native().Controller)(json(recipe)));
    this.recipe = recipe;
  }

  get tickRate(): number {
    return this.recipe.tick_rate;
  }

  /** Runs one tick, in the world as it is at `world.tick`. The same three give the same bits on every machine. */
  step(character: Character, command: Command, world: World): Events {
    expect(world, World, "world").checkRate(this.tickRate);
    const [state, wishes] = [changing(character), expect(command, Command, "command").words];
    return eventsOf(this.handle.step(state, wishes, world.handle, world.tick));
  }

  /** The character's size now, in metres. */
  body(character: Character): { radius: number; height: number } {
    const [radius = 0, height = 0] = this.handle.size(expect(character, Character, "character").words);
    return { radius, height };
  }
}

/** Walks as in Quake or Source, with crouching, air strafing and surfing. */
export class FirstPerson extends Controller {
  constructor(settings: settings.FirstPersonSettings = {}, options: ControllerOptions = {}) {
    super(ruled("firstPerson", settings, options));
  }
}

/** Walks relative to a camera, and turns the body the way that it goes. */
export class ThirdPerson extends Controller {
  constructor(settings: settings.ThirdPersonSettings = {}, options: ControllerOptions = {}) {
    super(ruled("thirdPerson", settings, options));
  }
}

/** Goes at the velocity that the game sets, over steps and slopes and under gravity. */
export class Kinematic extends Controller {
  constructor(settings: settings.KinematicSettings = {}, options: ControllerOptions = {}) {
    super(ruled("kinematic", settings, options));
  }

  /** The level part holds until it is set again. Returns whether it was taken. */
  setVelocity(character: Character, velocity: Vec3Like): boolean {
    return this.handle.set_velocity(changing(character), ...xyz(velocity, "velocity"));
  }

  /** Leaves the ground at this speed in the next step. Returns whether it was taken. */
  jump(character: Character, speed: number): boolean {
    return this.handle.jump(changing(character), finite(speed, "speed"));
  }

  /** A step with no command. */
  advance(character: Character, world: World): Events {
    return this.step(character, new Command(), world);
  }
}

/** Several controllers by name, of which a character is under one at a time. It starts under the first. */
export class Switch<Name extends string = string> extends Controller {
  constructor(controllers: Record<Name, Controller>, options: SwitchOptions = {}) {
    const members = Object.entries(controllers);
    super(
      switchOf(
        members.map(([name, member]) => [name, expect(member, Controller, name).recipe]),
        options,
      ),
    );
  }

  active(character: Character): Name {
    return this.handle.active(expect(character, Character, "character").words) as Name;
  }

  select(character: Character, name: Name): void {
    this.handle.select(changing(character), text(name, "name"));
  }
}

function changing(character: Character): Uint32Array {
  return expect(character, Character, "character").changing;
}

function ruled(kind: string, settings: object, options: ControllerOptions): Recipe {
  // The names are the user's own, and keep their spelling.
  const book = (entries: object = {}) => {
    Object.keys(entries).forEach(tagOf);
    return Object.fromEntries(Object.entries(entries).map(([name, rule]) => [name, respell(rule)]));
  };
  const rules = { surfaces: book(options.surfaces), modifiers: book(options.modifiers), modes: book(options.modes) };
  return { ...recipeOf(kind, settings, rateOf(options, Object.keys(rules))), rules };
}
