import type * as bindings from "../wasm/main/bindings.js";
import { Character } from "./character.js";
import { Controller } from "./controllers.js";
import type { Events } from "./events.js";
import { native } from "./native.js";
import type { OrbitSettings, ViewSettings } from "./settings.generated.js";
import { respell, respelling } from "./spelling.js";
import { expect, finite, json, type Look, type Quat, refuseUnknown, type Vec3 } from "./values.js";
import { World } from "./world.js";

/** It looks along its own -Z, as a three.js camera does. */
export interface Camera {
  readonly position: Vec3;
  readonly rotation: Quat;
  /** In degrees, along whichever axis the settings meant. */
  readonly fieldOfView: number;
}

export interface Frame {
  controller: Controller;
  character: Character;
  /** A clone from before the last tick, to blend from. A net client's states are blended already. */
  before?: Character;
  /** The sampler's, since the character's own is a tick old. */
  look: Look;
  /** Since the last frame. */
  seconds: number;
  /** How far this frame is from the last tick but one to the last. Default: 1. */
  tickFraction?: number;
}

/** The eyes: smooth over stairs, dipping at a landing, and wider at speed. */
export class FirstPersonView {
  readonly #handle: bindings.FirstPersonView;

  constructor(settings: ViewSettings = {}) {
    this.#handle = respelling(() => new (native().FirstPersonView)(json(respell(settings))));
  }

  /** Call it for each tick, but not for a replay of one. */
  follow(events: Events): void {
    this.#handle.follow(events.landed, events.stepped);
  }

  update(frame: Frame): Camera {
    return this.#handle.update(...unpack(frame));
  }
}

/** A camera behind the shoulder, which walls push in. */
export class Orbit {
  readonly #handle: bindings.Orbit;

  constructor(settings: OrbitSettings = {}) {
    this.#handle = respelling(() => new (native().Orbit)(json(respell(settings))));
  }

  swapShoulder(): void {
    this.#handle.swap_shoulder();
  }

  update(frame: Frame, world: World): Camera {
    return this.#handle.update(...unpack(frame), expect(world, World, "world").handle, world.tick);
  }
}

function unpack(frame: Frame) {
  refuseUnknown(frame, ["controller", "character", "before", "look", "seconds", "tickFraction"]);
  const { controller, character, before = character, look, seconds, tickFraction = 1 } = frame;
  const numbers = Object.entries({ yaw: look.yaw, pitch: look.pitch, seconds, tickFraction });
  return [
    expect(controller, Controller, "controller").handle,
    expect(character, Character, "character").words,
    expect(before, Character, "before").words,
    Float32Array.from(numbers, ([name, number]) => finite(number, name)),
  ] as const;
}
