import type * as bindings from "../../wasm/main/bindings.js";
import { native } from "../native.js";
import { expect, refuseUnknown, type Vec3 } from "../values.js";
import { World, World2d } from "../world.js";
import type { Connection } from "./connection.js";
import { type Entity, Field, field, type Seen } from "./field.js";
import { type Channel, type Kind, Protocol, type Sanitise } from "./protocol.js";
import type { ClientEvent, ClientStats, Status } from "./reports.js";
import { type Deeds, type Predict, stepOf } from "./step.js";

/** In seconds. A game that has not called `update` for so long is in a hidden tab, which gets no frames. */
const SILENCE = 0.1;
/** For a game that does not ask for its events. The newest are kept. */
const MOST_TURNS = 256;

export interface ClientOptions<Input> {
  /** The input for a tick. */
  sample(tick: number): Input;
  /** Seconds since any fixed moment, for a test in virtual time. Default: the real ones. */
  clock?(): number;
}

type AnyKind = Kind<unknown, unknown>;
type AnyPredict<Input> = Predict<unknown, Input, unknown> | undefined;
type Sanitiser = (words: Uint32Array) => Uint32Array | undefined;

/** One player's end of a match. In each frame, call `update` and then draw its `entities`. */
export class Client<Input> {
  /** The players' world as the server has changed it, at the tick that is being predicted. */
  readonly world: World | undefined;
  readonly world2d: World2d | undefined;
  readonly #protocol: Protocol<Input>;
  readonly #connection: Connection;
  readonly #handle: bindings.Client;
  readonly #sample: (tick: number) => Input;
  readonly #now: () => number;
  readonly #steps = new Map<AnyKind, AnyPredict<Input>>();
  readonly #sanitiser: Sanitiser | undefined;
  readonly #turns: ClientEvent[] = [];
  #clock: Float64Array;
  #lastFrame = 0;
  #closeReason: string | undefined;
  #isBusy = false;
  /** An exception may not pass through Rust, and in a hidden tab has nobody to go to. The next `update` throws it. */
  #thrown: { error: unknown } | undefined;

  constructor(protocol: Protocol<Input>, connection: Connection, options: ClientOptions<NoInfer<Input>>) {
    refuseUnknown(options, ["sample", "clock"]);
    const { sample, clock = () => performance.now() / 1000 } = options;
    if (typeof sample !== "function")
      throw new TypeError("a client needs `sample`, a function that gives each tick's input");
    const start = clock();
    const { handle, sanitise } = expect<Protocol<Input>>(protocol, Protocol, "protocol");
    this.#sanitiser = sanitise && ((words) => this.#sanitised(words, sanitise));
    this.#handle = new (native().Client)(handle, this.#sanitiser && weakly(new WeakRef(this.#sanitiser)));
    [this.#protocol, this.#connection, this.#sample] = [protocol, connection, sample];
    [this.#now, this.#clock] = [() => clock() - start, this.#handle.clock()];
    const [world, world2d, rate] = [this.#handle.world(), this.#handle.world_2d(), { tickRate: protocol.tickRate }];
    [this.world, this.world2d] = [world && new World(world, rate), world2d && new World2d(world2d, rate)];
    for (const kind of protocol.playerKinds) this.#steps.set(kind, undefined);
    connection.listen((datagram) => this.#guarded(() => this.#receive(datagram)));
    connection.closed.then((reason) => this.#end(reason));
  }

  get status(): Status {
    return this.#idle.status()[0] as Status;
  }

  /** Why it is over, in words. */
  get reason(): string | undefined {
    const [status, reason] = this.#idle.status();
    return (status === "disconnected" && this.#closeReason) || reason || undefined;
  }

  /** The server's name for this client, after the handshake. */
  get id(): bigint | undefined {
    return this.#idle.id();
  }

  /** The newest that has been predicted. */
  get tick(): number {
    return this.#clock[0] ?? 0;
  }

  /** How far this frame is from the last tick but one to the last. */
  get tickFraction(): number {
    return this.#clock[1] ?? 0;
  }

  /** The fractional tick that others are shown at. */
  get viewTick(): number {
    return this.#clock[2] ?? 0;
  }

  /** What the last frame showed of others. Put it in the input that fires. */
  get seen(): Seen {
    return this.#clock[3] as Seen;
  }

  get stats(): ClientStats {
    return JSON.parse(this.#idle.stats());
  }

  /** The entities that this client predicts. */
  get owned(): Entity[] {
    return [...this.#idle.owned()] as Entity[];
  }

  /**
   * Gives the step for this client's entities of a kind. For players it follows their controller. Kinds are stepped in
   * the order of these calls, after the players that have none.
   */
  predict<T, Happenings>(kind: Kind<T, Happenings>, step: Predict<T, Input, Happenings>): void {
    this.#indexOf(kind);
    this.#steps.delete(kind);
    this.#steps.set(kind, step as AnyPredict<Input>);
  }

  /** Runs the ticks that are due and sends their inputs. In a hidden tab, the client does that by itself. */
  update(): void {
    this.#lastFrame = this.#now();
    this.#run();
    const thrown = this.#thrown;
    this.#thrown = undefined;
    if (thrown) throw thrown.error;
  }

  /** As they are to be drawn now: its own predicted, and others between two snapshots. */
  entities<T>(kind: Kind<T, unknown>): Map<Entity, T> {
    const [rows, id, all] = [this.#idle.entities(this.#indexOf(kind)), field.entity().codec, new Map<Entity, T>()];
    for (let at = 0; at < rows.length; at += 2 + kind.state.size) {
      all.set(id.load(rows, at), kind.state.codec.load(rows, at + 2));
    }
    return all;
  }

  /** This client's first entity of a kind, as it is to be drawn. */
  mine<T>(kind: Kind<T, unknown>): T | undefined {
    return this.owned.map((entity) => this.#state(kind, entity, false)).find((state) => state !== undefined);
  }

  /** One of its own, exactly as the last tick left it. */
  predicted<T>(kind: Kind<T, unknown>, entity: Entity): T | undefined {
    return this.#state(kind, entity, true);
  }

  /**
   * How fast an entity's first position moves as it is drawn, in units a second. In 2D, `z` is 0. Animate others by it,
   * since a character's own `velocity` is sent only to its owner.
   */
  viewVelocity(kind: Kind<unknown, unknown>, entity: Entity): Vec3 | undefined {
    return this.#idle.view_velocity(this.#indexOf(kind), entity);
  }

  owner(entity: Entity): bigint | undefined {
    return this.#idle.owner(entity);
  }

  /** Takes what has happened since the last call. */
  events(): ClientEvent[] {
    const events = [];
    for (let event = this.#idle.poll_event(); event; event = this.#idle.poll_event()) events.push(JSON.parse(event));
    return [...events, ...this.#turns.splice(0)];
  }

  /** Queues a message. It throws if that is too large, or the queue is full. */
  send<T>(channel: Channel<T>, message: T): void {
    const { message: type, name } = channel;
    if (type === "text" && typeof message !== "string") throw new TypeError(`${name} carries strings`);
    const bytes = type === "text" ? new TextEncoder().encode(message as string) : new Uint8Array();
    const words = type instanceof Field ? type.pack(message, name) : new Uint32Array();
    this.#idle.send(
      this.#indexOf(channel, "message"),
      words,
      type === "bytes" ? expect(message, Uint8Array, name) : bytes,
    );
  }

  /** Takes the messages that have come. */
  receive<T>(channel: Channel<T>): T[] {
    const [messages, type] = [this.#idle.receive(this.#indexOf(channel, "message")), channel.message];
    return type instanceof Field ? messages.map((words) => type.codec.load(words, 0)) : messages;
  }

  disconnect(): void {
    this.#idle.disconnect();
    this.#end("this client left");
  }

  get #idle(): bindings.Client {
    if (this.#isBusy)
      throw new Error(
        "a client cannot be used inside its own `sample`, sanitiser or step, but for its clock and its world",
      );
    return this.#handle;
  }

  #indexOf(declared: AnyKind | Channel<unknown>, part: "state" | "message" = "state"): number {
    const { name, index, protocol } = declared;
    if (!(part in declared)) throw new TypeError(`"${name}" is not a ${part === "state" ? "kind" : "channel"}`);
    if (protocol !== this.#protocol) throw new TypeError(`"${name}" belongs to another protocol`);
    return index;
  }

  #state<T>(kind: Kind<T, unknown>, entity: Entity, isExact: boolean): T | undefined {
    const words = this.#idle.state(this.#indexOf(kind), entity, isExact);
    return words && kind.state.codec.load(words, 0);
  }

  #end(reason: string): void {
    if (this.#closeReason !== undefined) return;
    this.#closeReason = reason;
    this.#handle.disconnect();
    this.#connection.close();
  }

  #receive(datagram: Uint8Array): void {
    this.#idle.handle_datagram(this.#now(), datagram);
    if (this.#now() - this.#lastFrame > SILENCE) this.#run();
  }

  #run(): void {
    const [client, now, { input }] = [this.#idle, this.#now(), this.#protocol];
    client.receive_changes();
    this.#noteTurns(client.turned_views());
    const sample = (tick: number) => {
      this.#clock[0] = tick;
      return this.#guarded(() => input.pack(this.#sample(tick), "input")) ?? new Uint32Array(input.size);
    };
    this.#isBusy = true;
    try {
      while (client.next_tick(now, { sample })) {
        for (const [kind, step] of this.#steps) client.step(kind.index, !!kind.eventsOf, this.#stepper(kind, step));
      }
    } finally {
      this.#isBusy = false;
    }
    this.#clock = client.clock();
    this.#visit(this.tick);
    // So that a connection which answers at once cannot keep this going.
    const datagrams = [];
    for (let datagram = client.poll_datagram(now); datagram; datagram = client.poll_datagram(now))
      datagrams.push(datagram);
    for (const datagram of datagrams) this.#connection.send(datagram);
    if (this.reason) this.#end(this.reason);
  }

  #noteTurns(rows: Float64Array): void {
    for (let at = 0; at < rows.length; at += 3) {
      const [entity, yaw = 0, pitch = 0] = rows.subarray(at);
      this.#turns.push({ type: "viewTurned", entity: entity as Entity, look: { yaw, pitch } });
      if (this.#turns.length > MOST_TURNS) this.#turns.shift();
    }
  }

  #sanitised(words: Uint32Array, sanitise: Sanitise<Input>): Uint32Array | undefined {
    const { input: type } = this.#protocol;
    return this.#guarded(() => {
      const input = type.codec.load(words.slice(), 0);
      const returned = sanitise(input);
      return type.pack(returned === undefined ? input : returned, "the sanitised input");
    });
  }

  #stepper(kind: AnyKind, predict: AnyPredict<Input>): object {
    const step = (words: Uint32Array, input: Uint32Array, facts: Float64Array, events: unknown, deeds: Deeds) => {
      if (!predict) return;
      // These are views of Rust's memory, so all is read before any call could grow it.
      const [own, wishes, known] = [words.slice(), input.slice(), facts.slice()];
      let isOpen = true;
      const after = this.#guarded(() => {
        const act: Deeds = (...deed) => {
          if (!isOpen) throw new Error("a step can be used only until its function returns");
          return deeds(...deed);
        };
        const step = stepOf(known, kind.eventsOf?.(events), act, (spawned) => this.#indexOf(spawned));
        const state = kind.state.codec.load(own, 0);
        this.#visit(step.tick);
        const returned = predict(state, this.#protocol.input.codec.load(wishes, 0), step);
        return kind.state.pack(returned === undefined ? state : returned, kind.name);
      });
      isOpen = false;
      return after;
    };
    return { step };
  }

  #visit(tick: number): void {
    for (const world of [this.world, this.world2d]) if (world) world.tick = tick;
  }

  #guarded<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.#thrown ??= { error };
      return undefined;
    }
  }
}

/** What Rust holds is never collected, so it must not keep its own client alive. */
function weakly(sanitiser: WeakRef<Sanitiser>): object {
  return { sanitise: (words: Uint32Array) => sanitiser.deref()?.(words) };
}
