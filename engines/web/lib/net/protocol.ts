import type * as bindings from "../../wasm/main/bindings.js";
import type { Character } from "../character.js";
import type { Character2d } from "../character2d.js";
import { Controller } from "../controllers.js";
import { Controller2d } from "../controllers2d.js";
import { type Events, type Events2d, events2dOf, eventsOf } from "../events.js";
import { native } from "../native.js";
import { respelling } from "../spelling.js";
import { bytesOf, expect, json, refuseUnknown, text, type Vec3Like, xyz } from "../values.js";
import { World, World2d } from "../world.js";
import { Field, field } from "./field.js";

/** Rust's `net::Settings`, with times in seconds. The handshake compares those down to `uploadBudget`. */
export interface NetSettings {
  /** Raise it whenever the game's step gives different results. Default: 0. */
  simulationRevision?: number;
  /** Ticks a second, from 10 to 240. Default: 60. */
  tickRate?: number;
  /** Ticks from one snapshot to the next, from 1 to half a second's worth. Default: 3. */
  ticksPerSnapshot?: number;
  /** The middle of the cube that holds all positions, in their units: metres in 3D. Default: the origin. */
  spaceCentre?: Vec3Like;
  /** The side of that cube, in the units of positions. Default: 4,096. */
  spaceSize?: number;
  /** The step that others' positions are rounded to, in their units. Default: 0.01. */
  spaceResolution?: number;
  /** The largest speed along one axis that a velocity field carries, in units a second. Default: 100. */
  maxSpeed?: number;
  /** Entities at one time, from 1 to 65,536. Default: 16,384. */
  maxEntities?: number;
  /** The seconds that the server waits for a missing input before it guesses, up to 0.5. Default: 0.1. */
  inputWait?: number;
  /** The seconds that others go on moving when their snapshots stop, up to 1. Default: 0.2. */
  maxExtrapolation?: number;
  /** The bytes of the largest message, from 1 KiB to 16 MiB. Default: 65,536. */
  maxMessage?: number;
  /** The bytes a second at which a client sends messages, from 1,000. Default: 16,384. */
  uploadBudget?: number;
  /** The most bytes that this client sends in one, from 256 to 1,200. Default: 1,024, which every browser carries. */
  maxDatagram?: number;
  /** The seconds of silence after which the server counts as gone, from 2 to 120. Default: 15. */
  timeout?: number;
  /** The fewest snapshots by which others are shown late, from 1 to 8. Jitter and loss raise it. Default: 1.5. */
  interpolationSnapshots?: number;
  /** The seconds that a correction takes to fade from the picture, up to 1. Default: 0.1. */
  smoothing?: number;
  /** A correction that is longer than this, in the units of positions, shows at once. Default: 2. */
  snapDistance?: number;
}

export interface PlayersOptions {
  /** Rust's `in_crowd`: the players meet each other, which a controller with `blockedByCharacters` needs. */
  inCrowd?: boolean;
}

/** Makes an input legal. Change `input`, or return a new one. */
// biome-ignore lint/suspicious/noConfusingVoidType: one that changes its input returns nothing
export type Sanitise<Input> = (input: Input) => Input | void;

export interface ChannelOptions {
  direction: "toServer" | "toClient" | "both";
  /** Default: `"ordered"`. */
  delivery?: "ordered" | "unordered" | "unreliable" | "latest";
}

/** A kind of entity. `Happenings` are the events of its controller, if it has one. */
export interface Kind<T, Happenings = undefined> {
  readonly name: string;
  readonly state: Field<T>;
  /** Only for the type checker. */
  readonly events?: Happenings;
  /** @internal */
  readonly index: number;
  /** @internal */
  readonly protocol: object;
  /** @internal Only players have it. */
  readonly eventsOf?: (shown: unknown) => Happenings;
}

export interface Channel<T> {
  readonly name: string;
  readonly message: Field<T> | "text" | "bytes";
  /** @internal */
  readonly index: number;
  /** @internal */
  readonly protocol: object;
}

/** What both ends of a match agree on. Declare what the server does, in its order: the handshake names any difference. */
export class Protocol<Input> {
  readonly input: Field<Input>;
  readonly tickRate: number;
  /** @internal */
  readonly handle: bindings.Protocol;
  /** @internal */
  readonly playerKinds: Kind<unknown, unknown>[] = [];
  /** @internal */
  sanitise: Sanitise<Input> | undefined;

  /** An input for players is a command, or a struct that begins with one. */
  constructor(input: Field<Input>, { spaceCentre, ...settings }: NetSettings = {}) {
    const given = json({ ...settings, spaceCentre: spaceCentre && xyz(spaceCentre, "spaceCentre") });
    const declared = json(expect(input, Field, "input").declared);
    this.handle = respelling(() => new (native().Protocol)(given, declared));
    [this.input, this.tickRate] = [input, settings.tickRate ?? 60];
  }

  /**
   * Rust's `Players::new`, or `Players2d::new`. A client predicts them with no more said, and follows the server's
   * changes to their world and their settings.
   */
  addPlayers(controller: Controller, world: World, options?: PlayersOptions): Kind<Character, Events>;
  addPlayers(controller: Controller2d, world: World2d, options?: PlayersOptions): Kind<Character2d, Events2d>;
  addPlayers(
    controller: Controller | Controller2d,
    world: World | World2d,
    options: PlayersOptions = {},
  ): Kind<unknown, unknown> {
    refuseUnknown(options, ["inCrowd"]);
    if (world?.isChanged) throw new Error("the players' world must be as it was made: only the server changes it");
    if (this.playerKinds.length > 0) throw new Error("the protocol has its players already");
    if (controller instanceof Controller2d) {
      beginsWith(this.input, "command2d", "the input");
      const index = this.handle.add_players_2d(
        controller.handle,
        expect(world, World2d, "world").handle,
        !!options.inCrowd,
      );
      return this.#note({ name: "player", state: field.character2d(), index, protocol: this, eventsOf: events2dOf });
    }
    beginsWith(this.input, "command", "the input");
    const [mover, stage] = [expect(controller, Controller, "controller").handle, expect(world, World, "world").handle];
    const index = this.handle.add_players(mover, stage, !!options.inCrowd);
    return this.#note({ name: "player", state: field.character(), index, protocol: this, eventsOf });
  }

  /**
   * Rust's `add_kind`. With `players`, its state is a struct that begins with a character, which their controller
   * moves, as `Players::step_server_of` does.
   */
  addKind<T, Happenings = undefined>(
    name: string,
    state: Field<T>,
    players?: Kind<unknown, Happenings>,
  ): Kind<T, Happenings> {
    if (players && players !== this.playerKinds[0]) throw new TypeError("players must be what addPlayers returned");
    if (players) beginsWith(state, players.state.first, name);
    const kind = {
      name,
      state,
      index: this.handle.add_kind(text(name, "name"), json(expect(state, Field, "state").declared)),
      protocol: this,
    };
    return players ? this.#note({ ...kind, eventsOf: players.eventsOf }) : kind;
  }

  addChannel<T>(name: string, message: Field<T>, options: ChannelOptions): Channel<T>;
  addChannel(name: string, message: "text", options: ChannelOptions): Channel<string>;
  addChannel(name: string, message: "bytes", options: ChannelOptions): Channel<Uint8Array>;
  addChannel(name: string, message: Field<unknown> | "text" | "bytes", options: ChannelOptions): Channel<unknown> {
    refuseUnknown(options, ["direction", "delivery"]);
    const declared =
      message === "text" || message === "bytes" ? message : json(expect(message, Field, "message").declared);
    const index = this.handle.add_channel(
      text(name, "name"),
      String(options.direction),
      String(options.delivery ?? "ordered"),
      declared,
    );
    return { name, message, index, protocol: this };
  }

  /** Anything else that both ends must have alike. With fields, the handshake names the one that differs. */
  addFingerprint(name: string, contents: string | ArrayBuffer | Uint8Array | Record<string, string>): void {
    text(name, "name");
    if (typeof contents === "string") this.handle.add_fingerprint(name, new TextEncoder().encode(contents));
    else if (contents?.constructor !== Object) this.handle.add_fingerprint(name, bytesOf(contents, name));
    else this.handle.add_fingerprint_of_fields(name, Object.entries(contents).flat().map(String));
  }

  /**
   * Rust's `sanitise_with`, for clients that are made from now on. It runs before every step, on the input as the wire
   * has rounded it, and must give the bits that the server's gives.
   */
  sanitiseWith(sanitise: Sanitise<Input>): void {
    if (typeof sanitise !== "function") throw new TypeError("sanitise must be a function");
    this.sanitise = sanitise;
  }

  #note<T, Happenings>(kind: Kind<T, Happenings>): Kind<T, Happenings> {
    this.playerKinds.push(kind);
    return kind;
  }
}

function beginsWith(declared: Field<unknown>, type: unknown, name: string): void {
  if (declared.first !== type) throw new TypeError(`${name} must be field.${type}(), or a struct that begins with one`);
}
