import { ArenaCamera, ArenaCommand } from "./arena.js";
import { Command } from "./character.js";
import { Command2d } from "./character2d.js";
import type { DeviceEvent, DeviceSink } from "./controls.js";
import type { Events } from "./events.js";
import { native } from "./native.js";
import type { LookSettings, StickSettings } from "./settings.generated.js";
import { respell, respelling } from "./spelling.js";
import { restore } from "./state.js";
import { type Button, buttonBits, expect, finite, json, type Look, refuseUnknown } from "./values.js";

const DIRECTIONS = ["forward", "back", "left", "right"] as const;

export type Action = (typeof DIRECTIONS)[number] | Button;

export interface SamplerSettings {
  look?: LookSettings;
  sticks?: StickSettings;
}

/** Turns devices into commands, and loses no press that falls between two ticks. `Controls` feeds it from a page. */
export class Sampler implements DeviceSink {
  readonly #handle = new (native().Sampler)();

  constructor(settings: SamplerSettings = {}) {
    this.configure(settings);
  }

  /** Where the player looks now. Draw with it, and set it at a spawn. */
  get look(): Look {
    return this.#handle.look();
  }

  set look({ yaw, pitch }: Look) {
    this.#handle.set_look(finite(yaw, "yaw"), finite(pitch, "pitch"));
  }

  /** Replaces the groups of settings that are given. */
  configure(settings: SamplerSettings): void {
    refuseUnknown(settings, ["look", "sticks"]);
    respelling(() => {
      if (settings.look) this.#handle.set_look_settings(json(respell(settings.look)));
      if (settings.sticks) this.#handle.set_stick_settings(json(respell(settings.sticks)));
    });
  }

  /** Makes a key do something else, or nothing. Keys are `KeyboardEvent.code`s, `MouseLeft`, `GamepadSouth` and so on. */
  bind(key: string, action: Action | undefined): void {
    if (!/^[A-Z]\w/.test(key)) throw new RangeError(`there is no key "${key}"; they are named like KeyW and MouseLeft`);
    const isButton = action !== undefined && !DIRECTIONS.some((direction) => direction === action);
    this.#handle.bind(String(key), action ?? "", isButton ? buttonBits([action as Button]) : 0);
  }

  handle(event: DeviceEvent): void {
    this.#handle.handle(json(event));
  }

  /** Turns the view with the platform underfoot. Call it for each tick, but not for a replay of one. */
  follow(events: Events): void {
    this.#handle.follow(events.turned);
  }

  /** The command for the next tick. */
  command(): Command {
    return restore(Command, this.#handle.command());
  }

  command2d(): Command2d {
    return restore(Command2d, native().flatten_command(this.#handle.command()));
  }

  /** The pointer is measured against what the camera showed last. */
  arenaCommand(camera: ArenaCamera): ArenaCommand {
    return restore(ArenaCommand, this.#handle.arena_command(expect(camera, ArenaCamera, "camera").handle));
  }
}
