// Click, and walk with W A S D and the mouse, a gamepad or two thumbs.

import { Character, Controls, FirstPerson, FirstPersonView, init, Sampler, solidsOf, Ticker, World } from "surefoot";
import * as three from "three";

const scene = new three.Scene().add(new three.HemisphereLight(0xffffff, 0x223344, 3));
scene.background = new three.Color("skyblue");
for (let step = 0; step < 8; step++) {
  const shape = step === 0 ? new three.BoxGeometry(80, 0.5, 80) : new three.BoxGeometry(4, 0.5, 1);
  const block = new three.Mesh(shape, new three.MeshLambertMaterial({ color: step % 2 ? "orange" : "tan" }));
  block.position.set(0, 0.25 * step - 0.25, -4 - step);
  scene.add(block);
}
const [renderer, camera] = [new three.WebGLRenderer(), new three.PerspectiveCamera(70, innerWidth / innerHeight)];
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);

await init();
const [world, controller, character] = [new World(solidsOf(scene)), new FirstPerson(), new Character([0, 0, 0])];
const [sampler, ticker, view] = [new Sampler(), new Ticker(), new FirstPersonView()];
const controls = new Controls(renderer.domElement, sampler);

let [before, lastFrame] = [character.clone(), performance.now()];
renderer.setAnimationLoop((now) => {
  const seconds = Math.max(now - lastFrame, 0) / 1000;
  lastFrame = now;
  controls.update(seconds);
  ticker.advance(seconds, () => {
    before = character.clone();
    world.tick++;
    view.follow(controller.step(character, sampler.command(), world));
  });
  const eyes = view.update({
    controller,
    character,
    before,
    look: sampler.look,
    seconds,
    tickFraction: ticker.fraction,
  });
  camera.position.copy(eyes.position);
  camera.quaternion.copy(eyes.rotation);
  renderer.render(scene, camera);
});

// For the browser's console.
Object.assign(globalThis, { character, sampler, controls });
