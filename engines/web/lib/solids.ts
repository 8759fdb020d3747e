import type { Solids } from "../wasm/main/bindings.js";
import { tagOf } from "./tags.js";
import { json, type QuatLike, refuseUnknown, type Vec3Like, whole, xyz, xyzw } from "./values.js";

/** Triangles in flat arrays. Without `indices`, every three vertices make one. */
export interface Mesh {
  vertices: ArrayLike<number>;
  indices?: ArrayLike<number>;
}

/** As much of a three.js `BufferGeometry` as is read. */
export interface GeometryLike {
  getAttribute(name: "position"): AttributeLike | undefined;
  getIndex(): { array: ArrayLike<number> } | null;
}

export interface AttributeLike {
  count: number;
  getX(index: number): number;
  getY(index: number): number;
  getZ(index: number): number;
}

/** Metres and degrees. A turn is about its own direction, by its length. */
export interface Path<Offset = Vec3Like, Turn = Vec3Like> {
  /** A second, for ever. */
  velocity?: Offset;
  /** A second, for ever. */
  spin?: Turn;
  /** Each ends at an offset and a turn from the path's start. One with neither waits. */
  legs?: readonly { seconds: number; offset?: Offset; turn?: Turn }[];
  eased?: boolean;
  looped?: boolean;
}

export interface Placement {
  position?: Vec3Like;
  rotation?: QuatLike;
  /** In degrees, in place of `rotation`. */
  yaw?: number;
}

export type Shape =
  | { box: Vec3Like }
  | { sphere: number }
  | { capsule: { radius: number; height: number } }
  | { hull: ArrayLike<number> }
  | { mesh: Mesh | GeometryLike };

/** A shape at a place. A box is given by its size, a sphere by its radius, and a hull by points in a flat array. */
export type Solid = Shape &
  Placement & {
    /** Makes it a moving platform. */
    path?: Path;
    /** A name that a controller's rules can give friction, speed and more. */
    surface?: string;
    /** Makes it a volume that blocks nothing, with this tag. */
    trigger?: string;
    /** As bits. Default: 1. */
    layers?: number;
  };

type AnySolid = Solid & {
  box?: Vec3Like;
  sphere?: number;
  capsule?: object;
  hull?: ArrayLike<number>;
  mesh?: Mesh | GeometryLike;
};

/** @internal */
export function addSolid(solids: Solids, solid: Solid): void {
  const { box, sphere, capsule, hull, mesh, path, surface, trigger, ...rest } = solid as AnySolid;
  const shapes = [
    box && { box: xyz(box, "box") },
    sphere === undefined ? undefined : { sphere },
    capsule && { capsule },
  ];
  const [shape, ...others] = [...shapes, hull && "hull", mesh && "mesh"].filter(Boolean);
  if (!shape || others.length > 0) throw new TypeError("a solid needs one of box, sphere, capsule, hull and mesh");
  const { vertices, indices } = mesh ? flatten(mesh) : { vertices: hull ?? [], indices: [] };
  const described = {
    ...placed(rest),
    shape,
    path: path && routed(path, xyz, xyz),
    surface: surface === undefined ? undefined : tagOf(surface),
    trigger: trigger === undefined ? undefined : tagOf(trigger),
  };
  solids.add(json(described), Float32Array.from(vertices), cornersOf({ vertices, indices }));
}

/** @internal Three indices for each triangle. */
export function cornersOf({ vertices, indices }: Mesh): Uint32Array {
  const corners = indices ?? Array.from({ length: vertices.length / 3 }, (_, index) => index);
  return Uint32Array.from(corners, (index) => whole(index, "an index"));
}

/** @internal */
export function placed({ position = [0, 0, 0], rotation, ...rest }: Placement): object {
  return { ...rest, position: xyz(position, "position"), rotation: rotation && xyzw(rotation, "rotation") };
}

/** @internal */
export function routed<Offset, Turn>(
  { velocity, spin, legs, ...rest }: Path<Offset, Turn>,
  offsetOf: (offset: Offset, name: string) => unknown,
  turnOf: (turn: Turn, name: string) => unknown,
): object {
  return {
    ...rest,
    velocity: velocity && offsetOf(velocity, "velocity"),
    spin: spin && turnOf(spin, "spin"),
    legs: legs?.map((leg) => ({
      ...leg,
      offset: leg.offset && offsetOf(leg.offset, "offset"),
      turn: leg.turn && turnOf(leg.turn, "turn"),
    })),
  };
}

/** @internal By its getters, which undo interleaving and quantising. */
export function flatten(mesh: Mesh | GeometryLike): Mesh {
  if ("vertices" in mesh) {
    refuseUnknown(mesh, ["vertices", "indices"]);
    return mesh;
  }
  const position = mesh.getAttribute?.("position");
  if (!position) throw new TypeError("a mesh needs `vertices`, or must be a geometry with positions");
  const vertices = new Float32Array(3 * position.count);
  for (let index = 0; index < position.count; index++) {
    vertices.set([position.getX(index), position.getY(index), position.getZ(index)], 3 * index);
  }
  return { vertices, indices: mesh.getIndex()?.array };
}
