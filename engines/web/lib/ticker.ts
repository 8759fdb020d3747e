import { finite } from "./values.js";
import { rateOf, type TickOptions } from "./world.js";

/** In seconds. A longer frame is a stall, such as a hidden tab's, and is not made up for. */
const LONGEST_FRAME = 0.25;

/** Turns frames into ticks, for a game with no server. A net client has a clock of its own. */
export class Ticker {
  readonly #tickRate: number;
  #owed = 0;

  constructor(options: TickOptions = {}) {
    this.#tickRate = rateOf(options);
  }

  /** How far the frame is from the last tick but one to the last. */
  get fraction(): number {
    return this.#owed;
  }

  /** Calls `tick` as often as is due after so many more seconds. */
  advance(seconds: number, tick: () => void): void {
    this.#owed += Math.min(Math.max(finite(seconds, "seconds"), 0), LONGEST_FRAME) * this.#tickRate;
    while (this.#owed >= 1) {
      this.#owed -= 1;
      tick();
    }
  }
}
