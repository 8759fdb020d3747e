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
  simulationRevision?: number;
  tickRate?: number;
  ticksPerSnapshot?: number;
  spaceCentre?: Vec3Like;
  spaceSize?: number;
  spaceResolution?: number;
  maxSpeed?: number;
  maxEntities?: number;
  inputWait?: number;
  maxExtrapolation?: number;
  maxMessage?: number;
  uploadBudget?: number;
  /** The most bytes that this client sends in one. Default: 1,024, which every browser carries. */
  maxDatagram?: number;
  timeout?: number;
  interpolationSnapshots?: number;
  smoothing?: number;
  snapDistance?: number;
}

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
  addPlayers(controller: Controller, world: World, options?: { inCrowd?: boolean }): Kind<Character, Events>;
  addPlayers(controller: Controller2d, world: World2d): Kind<Character2d, Events2d>;
  addPlayers(
    controller: Controller | Controller2d,
    world: World | World2d,
    options: { inCrowd?: boolean } = {},
  ): Kind<unknown, unknown> {
    refuseUnknown(options, ["inCrowd"]);
    if (world?.isChanged) throw new Error("the players' world must be as it was made: only the server changes it");
    if (this.playerKinds.length > 0) throw new Error("the protocol has its players already");
    if (controller instanceof Controller2d) {
      beginsWith(this.input, "command2d", "the input");
      const index = this.handle.add_players_2d(controller.handle, expect(world, World2d, "world").handle);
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

  #note<T, Happenings>(kind: Kind<T, Happenings>): Kind<T, Happenings> {
    this.playerKinds.push(kind);
    return kind;
  }
}

function beginsWith(declared: Field<unknown>, type: unknown, name: string): void {
  if (declared.first !== type) throw new TypeError(`${name} must be field.${type}(), or a struct that begins with one`);
}
