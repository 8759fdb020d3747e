import * as three from "three";
import { Cast } from "./cast.js";
import { Density } from "./density.js";
import { Level } from "./level.js";
import type { Figure, Painter, ShooterPicture } from "./pictures.js";

const SKY = 0x9fd0f7;
/** In metres. Further players have no label. */
const LABEL_REACH = 35;

export function paint(frame: HTMLElement, scenery: string): Painter {
  return new Shooter(frame, new Level(JSON.parse(scenery)));
}

class Shooter implements Painter {
  readonly #renderer = new three.WebGLRenderer({ antialias: devicePixelRatio < 2 });
  readonly #scene = new three.Scene();
  readonly #camera = new three.PerspectiveCamera(70, 1, 0.05, 2000);
  readonly #cast = new Cast();
  readonly #overlay = document.createElement("div");
  readonly #crosshair = Object.assign(document.createElement("div"), { className: "crosshair" });
  readonly #labels: HTMLElement[] = [];
  readonly #density = new Density();

  constructor(
    readonly frame: HTMLElement,
    readonly level: Level,
  ) {
    const { center, radius } = new three.Box3().setFromObject(level).getBoundingSphere(new three.Sphere());
    const sun = Object.assign(new three.DirectionalLight(0xfff3df, 2), { castShadow: true });
    sun.position
      .set(0.45, 0.8, 0.3)
      .multiplyScalar(2 * radius)
      .add(center);
    sun.target.position.copy(center);
    Object.assign(sun.shadow.camera, { left: -radius, right: radius, top: radius, bottom: -radius, far: 4 * radius });
    sun.shadow.mapSize.setScalar(2048);
    sun.shadow.normalBias = radius / 500;
    // Only what stands still casts a shadow, so they are drawn once.
    Object.assign(this.#renderer.shadowMap, { enabled: true, autoUpdate: false, needsUpdate: true });
    this.#renderer.domElement.addEventListener("webglcontextrestored", () => {
      this.#renderer.shadowMap.needsUpdate = true;
    });
    this.#scene.add(level, this.#cast, sun, sun.target, new three.HemisphereLight(0xd5e8ff, 0x8d8577, 1.3));
    [this.#scene.background, this.#scene.fog] = [new three.Color(SKY), new three.Fog(SKY, radius, 5 * radius)];
    this.#overlay.append(this.#crosshair);
    frame.append(this.#renderer.domElement, this.#overlay);
  }

  draw(json: string, seconds: number): ReturnType<Painter["draw"]> {
    const picture: ShooterPicture = JSON.parse(json);
    this.#fit(picture.fieldOfView, seconds);
    this.#camera.position.fromArray(picture.camera.position);
    this.#camera.quaternion.fromArray(picture.camera.rotation);
    for (const { solid, poses } of picture.movers) this.level.move(solid, poses, picture.tickFraction);
    this.#cast.update(picture, this.#camera, seconds);
    this.#renderer.render(this.#scene, this.#camera);

    const ahead = new three.Vector3(0, 0, -1).applyMatrix4(this.#camera.matrixWorld);
    this.#pin(this.#crosshair, picture.isThirdPerson ? new three.Vector3(...picture.aim) : ahead, "");
    this.#crosshair.classList.toggle("hit", this.#cast.hasHit);
    this.#label(picture.others);
    const players = [picture.me, ...picture.others].map((figure) => figure.player);
    return { gauge: `${picture.speed.toFixed(1)} m/s ${picture.doing}`, players };
  }

  dispose(): void {
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
    this.frame.replaceChildren();
  }

  #fit(fieldOfView: number, seconds: number): void {
    const density = this.#density.after(seconds);
    const [width, height] = [this.frame.clientWidth, this.frame.clientHeight];
    const [canvas, pixels] = [this.#renderer.domElement, (length: number) => Math.floor(length * density)];
    if (canvas.width !== pixels(width) || canvas.height !== pixels(height)) {
      this.#renderer.setSize(pixels(width), pixels(height), false);
    }
    // An upright phone would see only a sliver from side to side.
    Object.assign(this.#camera, { aspect: width / height, fov: fieldOfView * (height > width ? 1.35 : 1) });
    this.#camera.updateProjectionMatrix();
  }

  #label(figures: Figure[]): void {
    const head = ({ feet: [x, y, z], height }: Figure) => new three.Vector3(x, y + height + 0.15, z);
    const near = figures.filter((figure) => head(figure).distanceTo(this.#camera.position) < LABEL_REACH);
    while (this.#labels.length < near.length) {
      this.#labels.push(
        this.#overlay.appendChild(Object.assign(document.createElement("div"), { className: "label" })),
      );
    }
    for (const [index, label] of this.#labels.entries()) {
      const figure = near[index];
      label.hidden = !figure;
      if (figure && label.textContent !== figure.player.name) label.textContent = figure.player.name;
      if (figure) this.#pin(label, head(figure), "translate(-50%, -100%)");
    }
  }

  #pin(element: HTMLElement, point: three.Vector3, anchor: string): void {
    const { x, y, z } = point.project(this.#camera);
    element.hidden = Math.abs(z) > 1;
    const [left, top] = [(this.frame.clientWidth * (1 + x)) / 2, (this.frame.clientHeight * (1 - y)) / 2];
    element.style.transform = `translate(${left}px, ${top}px) ${anchor}`;
  }
}
