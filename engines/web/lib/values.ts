export interface Vec2 {
  readonly x: number;
  readonly y: number;
}

export interface Vec3 extends Vec2 {
  readonly z: number;
}

/** three.js takes it as it is: `camera.quaternion.copy(rotation)`. */
export interface Quat extends Vec3 {
  readonly w: number;
}

export type Vec2Like = Vec2 | readonly [number, number];
export type Vec3Like = Vec3 | readonly [number, number, number];
export type QuatLike = Quat | readonly [number, number, number, number];

/** In degrees. Positive yaw turns left, and positive pitch looks up. */
export interface Look {
  readonly yaw: number;
  readonly pitch: number;
}

const BUTTONS = ["jump", "crouch", "sprint", "walk", "aim", "fire", "use", "ability"] as const;
const AXES = ["x", "y", "z", "w"] as const;

export type Button = (typeof BUTTONS)[number];

/** @internal */
export function finite(value: unknown, name: string): number {
  if (typeof value === "number" && Number.isFinite(Math.fround(value))) return value;
  throw new RangeError(`${name} is ${String(value)}; it must be a finite number`);
}

/** @internal */
export function whole(value: unknown, name: string, least = 0, most = 2 ** 32 - 1): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`${name} is ${String(value)}; it must be a whole number from ${least} to ${most}`);
}

/** @internal Anything else would have the bindings write outside their memory. */
export function text(value: unknown, name: string): string {
  if (typeof value === "string") return value;
  throw new TypeError(`${name} is ${String(value)}; it must be a string`);
}

/** @internal */
export function bytesOf(value: unknown, name: string): Uint8Array {
  if (value instanceof Uint8Array) return value;
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  throw new TypeError(`${name} must be an ArrayBuffer or a Uint8Array`);
}

function parts(vector: object, count: number, name: string): number[] {
  if (typeof vector !== "object" || vector === null || (Array.isArray(vector) && vector.length !== count)) {
    throw new TypeError(`${name} must be ${count} numbers, as an array or as { ${AXES.slice(0, count).join(", ")} }`);
  }
  const part = (axis: string, index: number) => Reflect.get(vector, Array.isArray(vector) ? index : axis);
  return AXES.slice(0, count).map((axis, index) => finite(part(axis, index), `${name}.${axis}`));
}

/** @internal */
export const xy = (vector: Vec2Like, name: string) => parts(vector, 2, name) as [number, number];
/** @internal */
export const xyz = (vector: Vec3Like, name: string) => parts(vector, 3, name) as [number, number, number];
/** @internal */
export const xyzw = (quat: QuatLike, name: string) => parts(quat, 4, name) as [number, number, number, number];

/** @internal */
export function buttonBits(buttons: readonly Button[] = []): number {
  if (!Array.isArray(buttons)) throw new TypeError(`buttons must be an array, such as ["jump"]`);
  return buttons.reduce((bits: number, button: Button) => {
    const bit = BUTTONS.indexOf(button);
    if (bit < 0) throw new RangeError(`there is no button "${button}"; there are ${BUTTONS.join(", ")}`);
    return bits | (1 << bit);
  }, 0);
}

/** @internal */
export function buttonNames(bits: number): Button[] {
  return BUTTONS.filter((_, bit) => bits & (1 << bit));
}

/** @internal JSON would turn NaN into null, which reads as a value that was left out. */
export function json(value: unknown): string {
  return JSON.stringify(value, (key, part: unknown) => (typeof part === "number" ? finite(part, key) : part));
}

/** @internal Says where an error comes from. */
export function within<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new Error(`${place}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

/** @internal */
export function expect<T>(value: unknown, type: abstract new (...parts: never[]) => T, name: string): T {
  if (value instanceof type) return value;
  throw new TypeError(`${name} must be a ${type.name}`);
}

/** @internal For options that no reader in Rust sees whole. */
export function refuseUnknown(options: object, known: readonly string[]): void {
  const stray = Object.keys(options).find((key) => !known.includes(key));
  if (stray !== undefined) throw new TypeError(`there is no option \`${stray}\`; there are ${known.join(", ")}`);
}

/** @internal Writing to a state's vector would otherwise do nothing, without a word. */
export function frozen<T extends object>(value: T): T {
  for (const part of Object.values(value)) if (typeof part === "object") frozen(part);
  return Object.freeze(value);
}
