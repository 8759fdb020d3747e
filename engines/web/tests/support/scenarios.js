import { seeded } from "./native.js";

const box = (center, size, more = {}, turn = {}) => ({ box: { center, size, ...turn }, ...more });

const RAMP = {
  vertices: [
    [3, 0, 9],
    [9, 0, 9],
    [9, 2.1, -3],
    [3, 1.7, -3],
  ],
  triangles: [
    [0, 1, 2],
    [0, 2, 3],
  ],
};

const SPATIAL = {
  surfaces: { ice: { friction: 0.1 } },
  modifiers: { pad: { impulse: [0, 7, 0] } },
  modes: { swim: {}, slide: {} },
  level: {
    solids: [
      box([0, -0.5, 0], [90, 1, 90]),
      ...[1, 2, 3, 4, 5].map((step) => box([0, 0.125 * step, -2 - step], [30, 0.25 * step, 1])),
      box([0, 0.1, 0], [3, 0.2, 3], { velocity: [0.5, 0, -0.25], spin: 20 }),
      box([-5, 1, -9], [6, 2, 0.3], {}, { yaw: 33 }),
      box([0, 0, -13], [40, 0.1, 6], { surface: "ice" }),
      box([0, 0, -18], [40, 1, 1], { trigger: "pad" }),
      box([0, 1, -25], [40, 4, 5], { trigger: "water" }),
      { mesh: RAMP },
    ],
  },
  start: { position: [0, 0.25, 0] },
};

const PLANAR = {
  level: {
    solids: [
      box([0, 60], [1900, 16]),
      box([190, 0], [16, 300]),
      box([-60, 30], [30, 30], { velocity: [12, 0] }),
      box([60, 10], [90, 4], { one_way: [0, -1] }),
      box([-200, 60], [200, 30], {}, { angle: 20 }),
    ],
  },
  start: { position: [0, 0] },
};

/** For each controller: its stage, a setting that every run depends on, and a random step of its script. */
const CONTROLLERS = {
  first_person: [SPATIAL, { gravity: 17.3, preset: "source" }, press],
  third_person: [SPATIAL, { gravity: 17.3 }, press],
  kinematic_3d: [
    SPATIAL,
    { gravity: 17.3 },
    (any, odds) => ({ velocity: [4 * any(), 0, -4 * Math.abs(any())], jump: odds(5) }),
  ],
  kinematic_2d: [
    PLANAR,
    { skin_width: 16 / 7 },
    (any, odds) => ({ velocity: [256 * any(), 128 * any()], drop: odds(true) }),
  ],
  platformer: [
    PLANAR,
    { gravity: 1017.3 },
    (any, odds) => ({ run: 128 * any(), jump: odds(420), let_go: odds(true), drop: odds(true) }),
  ],
};

export const NAMES = Object.keys(CONTROLLERS);

function press(any, odds) {
  const buttons = ["jump", "crouch", "sprint"].filter(() => odds(true));
  return { move: [any(), 0.7 + 0.3 * any()], yaw: 50 * any(), pitch: 30 * any(), buttons };
}

/** Of 600 ticks. */
export function scenarioOf(controller, seed) {
  const [stage, tunables, step] = CONTROLLERS[controller];
  const random = seeded(seed);
  const [any, odds] = [
    () => Math.round(2000 * random() - 1000) / 1000,
    (value) => (random() < 0.3 ? value : undefined),
  ];
  const script = Array.from({ length: 40 }, () => ({ ticks: 15, ...step(any, odds) }));
  return { version: 1, controller, tunables, ...stage, script };
}
