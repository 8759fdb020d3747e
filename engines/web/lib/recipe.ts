import { respell } from "./spelling.js";
import { type Button, buttonBits, refuseUnknown } from "./values.js";

/** @internal What Rust makes a controller from. */
export interface Recipe {
  kind: string;
  tick_rate: number;
  settings?: unknown;
  rules?: object;
  members?: [string, Recipe][];
  cycle?: number;
}

export interface SwitchOptions {
  /** A press of one of these hands the character to the next controller, or the next feel. */
  cycleOn?: readonly Button[];
}

/** @internal */
export function recipeOf(kind: string, settings: object, tickRate: number): Recipe {
  if (typeof settings !== "object" || settings === null) throw new TypeError("settings must be an object");
  return { kind, tick_rate: tickRate, settings: respell(settings) };
}

/** @internal */
export function switchOf(members: [string, Recipe][], options: SwitchOptions): Recipe {
  refuseUnknown(options, ["cycleOn"]);
  const nested = members.find(([, member]) => member.members);
  if (nested) throw new TypeError(`"${nested[0]}" is a switch, which cannot be inside another`);
  return { kind: "switch", tick_rate: members[0]?.[1].tick_rate ?? 0, members, cycle: buttonBits(options.cycleOn) };
}
