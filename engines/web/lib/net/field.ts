import { ArenaCommand, ArenaPlayer, splits } from "../arena.js";
import { Character, Command } from "../character.js";
import { Character2d, Command2d } from "../character2d.js";
import { native } from "../native.js";
import { restore, type State } from "../state.js";
import {
  type Button,
  buttonBits,
  buttonNames,
  expect,
  finite,
  json,
  type Quat,
  type Vec2,
  type Vec3,
  whole,
  xy,
  xyz,
  xyzw,
} from "../values.js";

/** How players other than its owner get a field. They are those of Rust's `#[wire(..)]`. Without any, it is exact. */
export interface FieldOptions {
  /** What a number or a vector stands for, which decides how it is rounded. */
  as?: "position" | "velocity" | "angle" | "rotation";
  range?: readonly [min: number, max: number];
  bits?: number;
  varint?: boolean;
  interpolate?: boolean;
  ownerOnly?: boolean;
  othersOnly?: boolean;
  deadband?: number;
  maxRate?: number;
}

declare const brand: unique symbol;

/** The id of an entity in a match. */
export type Entity = number & { readonly [brand]: "entity" };
/** What a client was showing of others, for the server to judge a shot by. */
export type Seen = number & { readonly [brand]: "seen" };

/** @internal Reads and writes a value's words, from `at` on. `path` names it in errors. */
export interface Codec<T> {
  load(words: Uint32Array, at: number): T;
  store(value: T, words: Uint32Array, at: number, path: string): void;
}

/** The type of a state, an input or a message, or of a part of one. `field` makes them. */
export class Field<T> {
  /** Only for the type checker. */
  declare readonly value?: T;
  /** @internal */
  readonly codec: Codec<T>;
  /** @internal */
  readonly declared: { type: unknown; options?: FieldOptions };
  /** @internal The name of the type that its words begin with. */
  readonly first: unknown;
  #size: number | undefined;

  /** @internal */
  constructor(type: unknown, options: FieldOptions | undefined, codec: Codec<T>, first = type) {
    [this.declared, this.codec, this.first] = [
      { type: typeof type === "string" ? { named: type } : type, options },
      codec,
      first,
    ];
  }

  /** @internal In words. It is asked late, so that fields can be declared before `init`. */
  get size(): number {
    this.#size ??= native().words_of(json(this.declared));
    return this.#size;
  }

  /** @internal */
  pack(value: T, path: string): Uint32Array {
    const words = new Uint32Array(this.size);
    this.codec.store(value, words, 0, path);
    return words;
  }
}

/** The values of a field. */
export type ValueOf<F> = F extends Field<infer T> ? T : never;

const bits = new DataView(new ArrayBuffer(4));
const word = (words: Uint32Array, at: number) => words[at] ?? 0;
const declaredBy = (inner: unknown) => expect(inner, Field, "a part of a field").declared;

function float(words: Uint32Array, at: number): number {
  bits.setUint32(0, word(words, at));
  return bits.getFloat32(0);
}

function storeFloats(numbers: readonly number[], words: Uint32Array, at: number): void {
  numbers.forEach((number, index) => {
    bits.setFloat32(0, number);
    words[at + index] = bits.getUint32(0);
  });
}

function integer(name: string, width: number, isSigned: boolean): (options?: FieldOptions) => Field<number> {
  const [spare, least] = [32 - width, isSigned ? -(2 ** (width - 1)) : 0];
  return (options) =>
    new Field(name, options, {
      load: (words, at) => (isSigned ? (word(words, at) << spare) >> spare : (word(words, at) << spare) >>> spare),
      store(value, words, at, path) {
        words[at] = (whole(value, path, least, least + 2 ** width - 1) << spare) >>> spare;
      },
    });
}

function wide(name: string, wrap: (bits: number, value: bigint) => bigint): (options?: FieldOptions) => Field<bigint> {
  return (options) =>
    new Field(name, options, {
      load: (words, at) => wrap(64, BigInt(word(words, at)) | (BigInt(word(words, at + 1)) << 32n)),
      store(value, words, at, path) {
        if (typeof value !== "bigint" || wrap(64, value) !== value) {
          throw new RangeError(`${path} is ${value}; it must be a bigint that fits in ${name}`);
        }
        words.set([Number(BigInt.asUintN(32, value)), Number(BigInt.asUintN(32, value >> 32n))], at);
      },
    });
}

function vector<T>(
  name: string,
  axes: string,
  partsOf: (value: T, path: string) => number[],
): (options?: FieldOptions) => Field<T> {
  return (options) =>
    new Field(name, options, {
      load: (words, at) => Object.fromEntries([...axes].map((axis, index) => [axis, float(words, at + index)])) as T,
      store: (value, words, at, path) => storeFloats(partsOf(value, path), words, at),
    });
}

function state<T extends State<unknown>>(
  name: string,
  type: abstract new (...parts: never[]) => T,
  options?: FieldOptions,
): Field<T> {
  const made: Field<T> = new Field(name, options, {
    load: (words, at) => restore(type, words.slice(at, at + made.size)),
    store(value, words, at, path) {
      if (expect(value, type, path).words.length !== made.size)
        throw new TypeError(`${path} has another number of pieces`);
      words.set(value.words, at);
    },
  });
  return made;
}

/** Declares types that equal those of a Rust server, with the same names in the same order. */
export const field = {
  u8: integer("u8", 8, false),
  u16: integer("u16", 16, false),
  u32: integer("u32", 32, false),
  i8: integer("i8", 8, true),
  i16: integer("i16", 16, true),
  i32: integer("i32", 32, true),
  /** With `varint`, it is also a `ClientId` or a `Tick`. */
  u64: wide("u64", BigInt.asUintN),
  i64: wide("i64", BigInt.asIntN),
  vec2: vector<Vec2>("vec2", "xy", xy),
  vec3: vector<Vec3>("vec3", "xyz", xyz),
  quat: vector<Quat>("quat", "xyzw", xyzw),

  character: (options?: FieldOptions): Field<Character> => state("character", Character, options),
  character2d: (options?: FieldOptions): Field<Character2d> => state("character2d", Character2d, options),
  command: (): Field<Command> => state("command", Command),
  command2d: (): Field<Command2d> => state("command2d", Command2d),
  arenaCommand: (): Field<ArenaCommand> => state("arenaCommand", ArenaCommand),
  arenaPlayer: (pieces: 1 | 16 = 16): Field<ArenaPlayer> =>
    state(splits(pieces) ? "splittingArenaPlayer" : "arenaPlayer", ArenaPlayer),

  bool: (options?: FieldOptions): Field<boolean> =>
    new Field("bool", options, {
      load: (words, at) => word(words, at) !== 0,
      store(value, words, at, path) {
        if (typeof value !== "boolean") throw new TypeError(`${path} is ${value}; it must be true or false`);
        words[at] = Number(value);
      },
    }),

  /** In a predicted step, round each result with `Math.fround`, as Rust does. */
  f32: (options?: FieldOptions): Field<number> =>
    new Field("f32", options, {
      load: float,
      store: (value, words, at, path) => storeFloats([finite(value, path)], words, at),
    }),

  buttons: (options?: FieldOptions): Field<readonly Button[]> =>
    new Field<readonly Button[]>("buttons", options, {
      load: (words, at) => buttonNames(word(words, at)),
      store: (value, words, at) => words.set([buttonBits(value)], at),
    }),

  entity: (options?: FieldOptions): Field<Entity> =>
    new Field("entity", options, {
      load: (words, at) => ((word(words, at) & 0xffff) + word(words, at + 1) * 0x10000) as Entity,
      store: (value, words, at, path) => words.set([whole(value, path, 0, 2 ** 48) % 0x10000, value / 0x10000], at),
    }),

  /** Give it `Client.seen` in an input that fires, and `undefined` in all others. */
  seen: (): Field<Seen | undefined> =>
    new Field("seen", undefined, {
      load: (words, at) => (word(words, at) || undefined) as Seen | undefined,
      store: (value, words, at, path) => words.set([whole(value ?? 0, path)], at),
    }),

  /** Rust's `Text<bytes>`. A longer string is cut after its last whole character. */
  text: (bytes: number, options?: FieldOptions): Field<string> =>
    new Field({ text: whole(bytes, "bytes") }, options, {
      load(words, at) {
        const held = new Uint8Array(words.buffer, words.byteOffset + 4 * (at + 1), Math.min(word(words, at), bytes));
        return new TextDecoder("utf-8", { ignoreBOM: true }).decode(held);
      },
      store(value, words, at, path) {
        if (typeof value !== "string") throw new TypeError(`${path} is ${value}; it must be a string`);
        const room = new Uint8Array(words.buffer, words.byteOffset + 4 * (at + 1), bytes);
        words[at] = new TextEncoder().encodeInto(value, room).written;
      },
    }),

  /** An enum without data, by its variants' names. */
  choice: <const Name extends string>(names: readonly [Name, ...Name[]], options?: FieldOptions): Field<Name> =>
    new Field({ choice: names }, options, {
      load: (words, at) => names[word(words, at)] ?? names[0],
      store(value, words, at, path) {
        if (!names.includes(value)) throw new RangeError(`${path} is ${value}; it must be one of ${names.join(", ")}`);
        words[at] = names.indexOf(value);
      },
    }),

  optional: <T>(inner: Field<T>, options?: FieldOptions): Field<T | undefined> =>
    new Field<T | undefined>({ optional: declaredBy(inner) }, options, {
      load: (words, at) => (word(words, at) === 1 ? inner.codec.load(words, at + 1) : undefined),
      store(value, words, at, path) {
        if (value === undefined || value === null) return;
        words[at] = 1;
        inner.codec.store(value, words, at + 1, path);
      },
    }),

  array: <T>(element: Field<T>, length: number, options?: FieldOptions): Field<T[]> =>
    new Field({ array: [declaredBy(element), whole(length, "length")] }, options, {
      load: (words, at) => Array.from({ length }, (_, index) => element.codec.load(words, at + index * element.size)),
      store(values, words, at, path) {
        if (!Array.isArray(values) || values.length !== length)
          throw new TypeError(`${path} must be an array of ${length}`);
        for (const [index, value] of values.entries()) {
          element.codec.store(value, words, at + index * element.size, `${path}[${index}]`);
        }
      },
    }),

  /** Its names are Rust's, such as `last_shot`. Those of a tuple are 0, 1 and so on. */
  struct<Members extends Record<string, Field<unknown>>>(
    members: Members,
    options?: FieldOptions,
  ): Field<{ [Name in keyof Members]: ValueOf<Members[Name]> }> {
    type Value = { [Name in keyof Members]: ValueOf<Members[Name]> };
    const entries = Object.entries(members);
    const each = <R>(at: number, visit: (name: string, member: Codec<unknown>, at: number) => R) => {
      let end = at;
      return entries.map(([name, member]) => {
        end += member.size;
        return visit(name, member.codec, end - member.size);
      });
    };
    const codec: Codec<Value> = {
      load: (words, at) => Object.fromEntries(each(at, (name, member, at) => [name, member.load(words, at)])) as Value,
      store(value, words, at, path) {
        if (typeof value !== "object" || value === null)
          throw new TypeError(`${path} is ${value}; it must be an object`);
        each(at, (name, member, at) => member.store(value[name], words, at, `${path}.${name}`));
      },
    };
    const declared = entries.map(([name, member]) => [name, declaredBy(member)]);
    return new Field({ struct: declared }, options, codec, entries[0]?.[1].first);
  },
};
