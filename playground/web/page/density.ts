/** In seconds: frames past `limit` for as long as `patience` change the density. One step cannot cross both limits. */
const SLOW = { limit: 1 / 24, patience: 0.5 };
const FAST = { limit: 1 / 50, patience: 4 };
const [STEP, COARSEST] = [0.75, 0.35];

/** How many pixels to draw for each CSS pixel. Slow frames make inputs late, so sharpness gives way first. */
export class Density {
  readonly #finest = Math.min(devicePixelRatio, 2);
  #density = this.#finest;
  #slowTime = 0;
  #fastTime = 0;

  after(seconds: number): number {
    // One stall is not yet a slow machine.
    this.#slowTime = seconds > SLOW.limit ? this.#slowTime + Math.min(seconds, SLOW.patience / 3) : 0;
    this.#fastTime = seconds < FAST.limit ? this.#fastTime + seconds : 0;
    if (this.#slowTime >= SLOW.patience) this.#change(STEP);
    if (this.#fastTime >= FAST.patience) this.#change(1 / STEP);
    return this.#density;
  }

  #change(factor: number): void {
    this.#density = Math.min(Math.max(factor * this.#density, COARSEST), this.#finest);
    [this.#slowTime, this.#fastTime] = [0, 0];
  }
}
