import type { Solids2d } from "../wasm/main/bindings.js";
import { type Path, routed } from "./solids.js";
import { tagOf } from "./tags.js";
import { finite, json, type Vec2Like, xy } from "./values.js";

export interface Placement2d {
  position?: Vec2Like;
  /** In degrees, from +X towards +Y. */
  angle?: number;
}

export type Shape2d =
  | { box: Vec2Like }
  | { circle: number }
  | { capsule: { radius: number; height: number } }
  | { polygon: readonly Vec2Like[] }
  | { polyline: readonly Vec2Like[] }
  | { tiles: { cellSize: Vec2Like; cells: readonly Vec2Like[] } };

/** A shape at a place, in the game's own units with Y down. A box is given by its size, and a circle by its radius. */
export type Solid2d = Shape2d &
  Placement2d & {
    /** Makes it a moving platform. */
    path?: Path<Vec2Like, number>;
    /** The normal of the only side that blocks, such as `[0, -1]`. */
    oneWay?: Vec2Like;
    /** Marks it as a body that the game's own physics moves. */
    dynamic?: boolean;
    surface?: string;
    /** As bits. Default: 1. */
    layers?: number;
  };

type AnySolid = Solid2d & {
  box?: Vec2Like;
  circle?: number;
  capsule?: object;
  polygon?: readonly Vec2Like[];
  polyline?: readonly Vec2Like[];
  tiles?: { cellSize: Vec2Like; cells: readonly Vec2Like[] };
};

/** @internal */
export function addSolid2d(solids: Solids2d, solid: Solid2d): void {
  const { box, circle, capsule, polygon, polyline, tiles, path, oneWay, surface, ...rest } = solid as AnySolid;
  const points = (all: readonly Vec2Like[]) => all.map((point) => xy(point, "a point"));
  const [shape, ...others] = [
    box && { box: xy(box, "box") },
    circle === undefined ? undefined : { circle },
    capsule && { capsule },
    polygon && { polygon: points(polygon) },
    polyline && { polyline: points(polyline) },
    tiles && { tiles: { cellSize: xy(tiles.cellSize, "cellSize"), cells: points(tiles.cells) } },
  ].filter(Boolean);
  if (!shape || others.length > 0) {
    throw new TypeError("a solid needs one of box, circle, capsule, polygon, polyline and tiles");
  }
  const described = {
    ...placed2d(rest),
    shape,
    path: path && routed(path, xy, finite),
    oneWay: oneWay && xy(oneWay, "oneWay"),
    surface: surface === undefined ? undefined : tagOf(surface),
  };
  solids.add(json(described));
}

/** @internal */
export function placed2d({ position = [0, 0], ...rest }: Placement2d): object {
  return { ...rest, position: xy(position, "position") };
}
