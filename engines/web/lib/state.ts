import { named } from "./tags.js";
import { frozen } from "./values.js";

/** A value of the simulation, held exactly. It needs no freeing. */
export abstract class State<Shown> {
  /** @internal */
  words: Uint32Array;
  #shown: Shown | undefined;

  /** @internal */
  constructor(words: Uint32Array) {
    this.words = words;
  }

  /** A snapshot. Stepping it gives the same bits as stepping this. */
  clone(): this {
    return restore(this.constructor as abstract new () => this, this.words.slice());
  }

  /** Whether every bit is the same. */
  equals(other: this): boolean {
    return this.words.length === other.words.length && this.words.every((word, index) => word === other.words[index]);
  }

  /** For logs. It has only what can be read. */
  toJSON(): Shown {
    return this.shown;
  }

  /** @internal */
  protected abstract show(): unknown;

  /** @internal */
  protected get shown(): Shown {
    this.#shown ??= frozen(named<Shown & object>(this.show()));
    return this.#shown;
  }

  /** @internal The words, for a call that changes them. */
  get changing(): Uint32Array {
    this.#shown = undefined;
    return this.words;
  }
}

/** @internal A state of these words, without the constructor that users call. */
export function restore<T>(type: abstract new (...parts: never[]) => T, words: Uint32Array): T {
  return Reflect.construct(State, [words], type);
}
