import * as three from "three";
import type { Figure, ShooterPicture, Shot } from "./pictures.js";

/** In seconds. */
const TRACER_TIME = 0.12;
const BALL = new three.SphereGeometry(1, 16, 10);
const TRUNK = new three.CylinderGeometry(1, 1, 1, 16, 1, true);
const BLOCK = new three.BoxGeometry();
const DARK = 0x1b2230;
const { degToRad } = three.MathUtils;

/** The players, rockets and tracers. Its meshes are handed out anew in each frame, so nothing needs an identity. */
export class Cast extends three.Group {
  readonly #materials = new Map<number, three.Material>();
  #tracers: (Shot & { age: number })[] = [];
  #used = 0;

  /** Whether one of the player's shots has just hit. */
  get hasHit(): boolean {
    return this.#tracers.some((shot) => shot.isMine && shot.hasHit);
  }

  update(picture: ShooterPicture, camera: three.Camera, seconds: number): void {
    this.#used = 0;
    for (const figure of picture.isThirdPerson ? [picture.me, ...picture.others] : picture.others) this.#figure(figure);
    for (const { colour, position } of picture.rockets) this.#next(BALL, colour, position).scale.setScalar(0.18);
    this.#tracers = this.#tracers.filter((shot) => shot.age < TRACER_TIME);
    for (const shot of picture.shots) {
      // From the eyes, it would be seen end on.
      const hand = new three.Vector3(0.2, -0.2, -0.5).applyQuaternion(camera.quaternion);
      this.#tracers.push({
        ...shot,
        from: shot.isMine ? hand.add(new three.Vector3(...shot.from)).toArray() : shot.from,
        age: 0,
      });
    }
    for (const shot of this.#tracers) this.#tracer(shot, seconds);
    for (const [index, mesh] of this.children.entries()) mesh.visible = index < this.#used;
  }

  #figure({ player, feet: [x, y, z], radius, height, yaw, pitch }: Figure): void {
    for (const rise of [radius, height - radius])
      this.#next(BALL, player.colour, [x, y + rise, z]).scale.setScalar(radius);
    this.#next(TRUNK, player.colour, [x, y + height / 2, z]).scale.set(
      radius,
      Math.max(height - 2 * radius, 0.01),
      radius,
    );
    const part = (rise: number, offset: three.Vector3Tuple, size: three.Vector3Tuple) => {
      const mesh = this.#next(BLOCK, DARK, [x, y + rise, z]);
      mesh.rotation.set(degToRad(pitch), degToRad(yaw), 0, "YXZ");
      mesh.position.add(new three.Vector3(...offset).multiplyScalar(radius).applyEuler(mesh.rotation));
      mesh.scale.set(...size).multiplyScalar(radius);
    };
    part(height - radius, [0, 0, -0.7], [1.3, 0.45, 0.7]);
    part(0.6 * height, [1, 0, -0.9], [0.3, 0.35, 2]);
  }

  #tracer(shot: Shot & { age: number }, seconds: number): void {
    const [from, to] = [new three.Vector3(...shot.from), new three.Vector3(...shot.to)];
    const [mesh, width] = [
      this.#next(BLOCK, shot.colour, from.clone().lerp(to, 0.5).toArray()),
      0.02 * (1 - shot.age / TRACER_TIME),
    ];
    mesh.lookAt(to);
    mesh.scale.set(width, width, from.distanceTo(to));
    shot.age += seconds;
  }

  #next(geometry: three.BufferGeometry, colour: number, position: three.Vector3Tuple): three.Mesh {
    if (this.#used === this.children.length) this.add(new three.Mesh());
    const material =
      this.#materials.get(colour) ??
      new three.MeshLambertMaterial({ color: colour, emissive: colour, emissiveIntensity: 0.25 });
    this.#materials.set(colour, material);
    const mesh = Object.assign(this.children[this.#used++] as three.Mesh, { geometry, material });
    mesh.position.set(...position);
    mesh.rotation.set(0, 0, 0);
    return mesh;
  }
}
