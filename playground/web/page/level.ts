import * as three from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Pose, Solid } from "./pictures.js";

const COLOURS: Record<string, number> = {
  stone: 0xe9dcc3,
  wall: 0x6f86b8,
  wood: 0xeda95a,
  metal: 0x5f86bd,
  grass: 0x74cc52,
  mud: 0x77523a,
  surf: 0xa877ff,
  ice: 0x9be4ff,
  launcher: 0xff4f7b,
  ladder: 0xffd23e,
  water: 0x1e9be8,
};

/** Darkens a line at every metre, along whichever two axes lie in the face. */
const GRID = `
  vec3 cell = abs(fract(place - 0.5) - 0.5), width = fwidth(place);
  vec3 line = (1.0 - smoothstep(vec3(0.0), 0.012 + 1.2 * width, cell)) * (1.0 - smoothstep(0.05, 0.4, width));
  line *= step(abs(normalize(cross(dFdx(place), dFdy(place)))), vec3(0.9));
  diffuseColor.rgb *= 1.0 - 0.28 * max(line.x, max(line.y, line.z));`;

/** The level's meshes: one for each surface, and one for each solid that moves. */
export class Level extends three.Group {
  readonly movers = new Map<number, three.Mesh>();

  constructor(solids: Solid[]) {
    super();
    const still = new Map<string, three.BufferGeometry[]>();
    for (const [id, solid] of solids.entries()) {
      if (solid.isTrigger && solid.surface === "stone") continue;
      const geometry = geometryOf(solid);
      if (solid.moves) {
        this.movers.set(id, this.#mesh(geometry, solid.surface, false));
      } else {
        geometry.applyQuaternion(new three.Quaternion(...solid.pose.rotation)).translate(...solid.pose.position);
        const group = still.get(solid.surface) ?? [];
        group.push(geometry);
        still.set(solid.surface, group);
      }
    }
    for (const [surface, parts] of still) this.#mesh(mergeGeometries(parts), surface, surface !== "water");
  }

  move(solid: number, [before, now]: [Pose, Pose], fraction: number): void {
    const mesh = this.movers.get(solid);
    mesh?.position.fromArray(before.position).lerp(new three.Vector3(...now.position), fraction);
    mesh?.quaternion.fromArray(before.rotation).slerp(new three.Quaternion(...now.rotation), fraction);
  }

  #mesh(geometry: three.BufferGeometry, surface: string, castShadow: boolean): three.Mesh {
    geometry.computeVertexNormals();
    const material = new three.MeshLambertMaterial({ color: COLOURS[surface], side: three.DoubleSide });
    if (surface === "water") Object.assign(material, { transparent: true, opacity: 0.55, depthWrite: false });
    else material.onBeforeCompile = addGrid;
    const mesh = Object.assign(new three.Mesh(geometry, material), { castShadow, receiveShadow: true });
    this.add(mesh);
    return mesh;
  }
}

function geometryOf({ corners, capsule }: Solid): three.BufferGeometry {
  const round = capsule && new three.CapsuleGeometry(capsule[0], capsule[1] - 2 * capsule[0], 8, 24).toNonIndexed();
  const position = round?.getAttribute("position") ?? new three.Float32BufferAttribute(corners, 3);
  return new three.BufferGeometry().setAttribute("position", position);
}

function addGrid(shader: three.WebGLProgramParametersWithUniforms): void {
  const after = (source: string, chunk: string, code: string) =>
    `varying vec3 place;\n${source.replace(`#include <${chunk}>`, (include) => `${include}\n${code}`)}`;
  shader.vertexShader = after(shader.vertexShader, "begin_vertex", "place = position;");
  shader.fragmentShader = after(shader.fragmentShader, "color_fragment", GRID);
}
