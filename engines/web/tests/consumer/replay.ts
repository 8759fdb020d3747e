// Plays a scenario of `surefoot trace` with the installed package.

import {
  type Button,
  Character,
  Character2d,
  Command,
  type ControllerOptions,
  FirstPerson,
  Kinematic,
  Kinematic2d,
  Platformer,
  type Solid,
  type Solid2d,
  ThirdPerson,
  World,
  World2d,
} from "surefoot";
import type { Level } from "surefoot/levels";

type Pair = [number, number];
type Triple = [number, number, number];

interface Scenario<Vector> extends ControllerOptions {
  controller: string;
  tunables: object;
  level: {
    solids: {
      box?: { center: Vector; size: Vector; yaw?: number; angle?: number };
      mesh?: { vertices: Triple[]; triangles: Triple[] };
      velocity?: Vector;
      spin?: number;
      surface?: string;
      trigger?: string;
      one_way?: Pair;
    }[];
  };
  start: { position: Vector };
  script: {
    ticks: number;
    move?: Pair;
    yaw?: number;
    pitch?: number;
    buttons?: Button[];
    velocity?: Vector;
    jump?: number;
    run?: number;
    let_go?: boolean;
    drop?: boolean;
  }[];
}

export function* replay(scenario: Scenario<Triple>, level?: Level): Generator<object> {
  const { tunables, surfaces, modifiers, modes } = scenario;
  const solids = scenario.level.solids?.map(({ box, mesh, velocity, spin, surface, trigger }): Solid => {
    const path = velocity || spin ? { velocity, spin: [0, spin ?? 0, 0] as Triple } : undefined;
    if (box) return { box: box.size, position: box.center, yaw: box.yaw, path, surface, trigger };
    const vertices = Float32Array.from(mesh?.vertices.flat() ?? []);
    return { mesh: { vertices, indices: Uint16Array.from(mesh?.triangles.flat() ?? []) }, surface };
  });
  const Kind = { first_person: FirstPerson, third_person: ThirdPerson }[scenario.controller] ?? Kinematic;
  const controller = new Kind(tunables, { surfaces, modifiers, modes });
  const [world, player] = [new World(level ?? solids), new Character(scenario.start.position)];
  for (const { ticks, move, yaw, pitch, buttons, velocity, jump } of scenario.script) {
    for (let tick = 0; tick < ticks; tick++) {
      if (controller instanceof Kinematic) {
        if (velocity) controller.setVelocity(player, velocity);
        controller.jump(player, jump ?? 0);
      }
      world.tick++;
      controller.step(player, new Command({ movement: move, yaw, pitch, buttons }), world);
      yield { ...motionOf(player), tick: world.tick, height: controller.body(player).height, facing: player.facing };
    }
  }
}

export function* replay2d(scenario: Scenario<Pair>): Generator<object> {
  const solids = scenario.level.solids.flatMap(({ box, velocity, one_way }): Solid2d[] =>
    box
      ? [{ box: box.size, position: box.center, angle: box.angle, path: velocity && { velocity }, oneWay: one_way }]
      : [],
  );
  const controller = new (scenario.controller === "platformer" ? Platformer : Kinematic2d)(scenario.tunables);
  const [world, player] = [new World2d(solids), new Character2d(scenario.start.position)];
  for (const { ticks, velocity, run, jump, let_go, drop } of scenario.script) {
    for (let tick = 0; tick < ticks; tick++) {
      world.tick++;
      if (drop) player.dropThrough();
      if (velocity) player.velocity = velocity;
      if (controller instanceof Platformer) controller.advance(player, { run, jump, letsGo: let_go }, world);
      else controller.advance(player, world);
      yield { ...motionOf(player), tick: world.tick, on_wall: player.isOnWall, on_ceiling: player.isOnCeiling };
    }
  }
}

function motionOf({ position, velocity, isGrounded }: Character | Character2d): object {
  return { position: Object.values(position), velocity: Object.values(velocity), grounded: isGrounded };
}

export { init } from "surefoot";
export { loadLevel } from "surefoot/levels";
