import { native } from "./native.js";
import { addSolid, cornersOf, flatten, type GeometryLike, type Solid } from "./solids.js";
import { learnFrom, nameOf } from "./tags.js";

/** As much of a three.js `Object3D` as is read. */
export interface ObjectLike {
  name: string;
  children: readonly ObjectLike[];
  matrixWorld: { elements: ArrayLike<number> };
  updateWorldMatrix(parents: boolean, children: boolean): void;
}

interface MeshLike extends ObjectLike {
  isMesh?: boolean;
  isBatchedMesh?: boolean;
  geometry: GeometryLike & { groups: { start: number; count: number; materialIndex?: number }[] };
  material?: { name?: string } | { name?: string }[];
  count?: number;
  instanceMatrix?: { array: Float32Array };
  userData?: { name?: unknown };
}

/**
 * The meshes of a three.js object and its children, where they are now. Names mean what they do in a level file:
 * `floor@ice` has a surface, `trigger@water` is a volume, and `spawn` is not solid.
 */
export function solidsOf(root: ObjectLike): Solid[] {
  root.updateWorldMatrix(true, true);
  const solids: Solid[] = [];
  const visit = (object: MeshLike, inherited: number, isInTrigger: boolean) => {
    // The glTF loader respells a node's name, and keeps the file's own here.
    const node = typeof object.userData?.name === "string" ? object.userData.name : undefined;
    const [isSpawn, isMarked, own] = marks(node ?? object.name);
    if (isSpawn) return;
    if (object.isBatchedMesh) throw new TypeError(`"${object.name}" is a BatchedMesh, which cannot be read`);
    // It also makes a node with several materials a group, of meshes that are no nodes.
    const [isTrigger, surface] = [!!isMarked || (isInTrigger && node === undefined), own || inherited];
    if (object.isMesh && object.geometry.getAttribute("position")?.count) {
      for (const solid of solidsOfMesh(object, surface, isTrigger)) solids.push(solid);
    }
    for (const child of object.children) visit(child as MeshLike, surface, isTrigger && node !== undefined);
  };
  visit(root as MeshLike, 0, false);
  return solids;
}

function* solidsOfMesh(object: MeshLike, surface: number, isTrigger: boolean): Generator<Solid> {
  const { vertices, indices } = flatten(object.geometry);
  const materials = [object.material].flat();
  const tags = materials.map((material) => nameOf(marks(material?.name ?? "")[2] || surface));
  const corners = new Set(tags).size > 1 && cornersOf({ vertices, indices });
  const parts = corners
    ? object.geometry.groups.map(({ start, count, materialIndex = 0 }) => ({
        indices: corners.subarray(start, start + count),
        tag: tags[materialIndex],
      }))
    : [{ indices, tag: tags[0] }];
  for (const instance of instances(object)) {
    const points = transform(instance ? transform(vertices, instance) : vertices, object.matrixWorld.elements);
    if (!isTrigger) yield* parts.map(({ indices, tag }) => ({ mesh: { vertices: points, indices }, surface: tag }));
    else if (hasHull(points)) yield { hull: points, trigger: tags[0] };
    else yield { mesh: { vertices: points, indices }, trigger: tags[0] };
  }
}

/** A flat mesh has none. */
function hasHull(hull: Float32Array): boolean {
  try {
    addSolid(new (native().Solids)(), { hull });
    return true;
  } catch {
    return false;
  }
}

function marks(name: string): Uint32Array {
  learnFrom(name);
  return native().marks_of(name);
}

function instances({ instanceMatrix, count = 0 }: MeshLike): (Float32Array | undefined)[] {
  if (!instanceMatrix) return [undefined];
  return Array.from({ length: count }, (_, index) => instanceMatrix.array.subarray(16 * index, 16 * index + 16));
}

function transform(points: ArrayLike<number>, matrix: ArrayLike<number>): Float32Array {
  const term = (column: number, axis: number, factor = 0) => (matrix[4 * column + axis] ?? 0) * factor;
  return Float32Array.from(points, (_, index) => {
    const axis = index % 3;
    const at = index - axis;
    return term(0, axis, points[at]) + term(1, axis, points[at + 1]) + term(2, axis, points[at + 2]) + term(3, axis, 1);
  });
}
