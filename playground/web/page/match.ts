import type { Connection, Status } from "surefoot";
import { Seat } from "../wasm/bindings.js";

/** In seconds. A page that has drawn nothing for so long is hidden, or very slow. */
const SILENCE = 0.1;

/** A seat and its clock, alone or on a connection. */
export class Match {
  /** Resolves with the reason. */
  readonly ended: Promise<{ status: Status; reason: string }>;
  readonly #start = performance.now();
  #end: (status: Status, reason: string) => void = () => {};
  #isOver = false;
  #lastFrame = 0;

  constructor(
    readonly game: string,
    readonly seat: Seat,
    readonly connection?: Connection,
  ) {
    this.ended = new Promise((resolve) => {
      this.#end = (status, reason) => {
        this.#isOver = true;
        connection?.close();
        resolve({ status, reason });
      };
    });
    connection?.closed.then((reason) => this.#end("disconnected", reason));
    connection?.listen((datagram) => {
      if (this.#isOver) return;
      seat.receive(this.#now, datagram);
      // A hidden tab gets no frames, but still gets datagrams.
      if (this.#now - this.#lastFrame > SILENCE) this.#exchange(connection);
    });
  }

  static alone(game: string, name: string): Match {
    return new Match(game, Seat.alone(game, name));
  }

  /** Runs the ticks that are due. Alone, time passes only in frames, so a hidden tab pauses. */
  frame(seconds: number): void {
    if (this.#isOver) return;
    this.#lastFrame = this.connection ? this.#now : this.#lastFrame + Math.min(seconds, SILENCE);
    if (this.connection) this.#exchange(this.connection);
    else this.seat.update(this.#lastFrame);
  }

  leave(): void {
    this.#end("disconnected", "you left");
  }

  get #now(): number {
    return (performance.now() - this.#start) / 1000;
  }

  #exchange(connection: Connection): void {
    const now = this.#now;
    this.seat.update(now);
    for (let datagram = this.seat.poll(now); datagram; datagram = this.seat.poll(now)) connection.send(datagram);
    const [status, reason] = this.seat.status();
    if (reason) this.#end(status as Status, reason);
  }
}
