import assert from "node:assert/strict";
import { test } from "node:test";
import * as sf from "surefoot";
import { loadLevel, loadLevel2d } from "surefoot/levels";
import * as three from "three";
import { seeded } from "./support/native.js";

assert.throws(() => new sf.World([]), /await init\(\)/);
await assert.rejects(sf.init(Uint8Array.of(1, 2, 3)), /WebAssembly cannot be loaded/);
await sf.init();

const FLOOR = { box: [100, 1, 100], position: [0, -0.5, 0] };
const [walker, still, ahead] = [new sf.FirstPerson(), new sf.Command(), new sf.Command({ movement: [0, 1] })];
const near = (actual, expected, slack = 0.02) =>
  assert.ok(Math.abs(actual - expected) <= slack, `${actual} is not ${expected}`);
const bytes = (text) => new TextEncoder().encode(text);

function play(controller, character, command, world, ticks) {
  return Array.from({ length: ticks }, () => {
    world.tick++;
    return controller.step(character, command, world);
  });
}

test("every shape is where it was put", () => {
  const cube = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) =>
    [corner & 1, (corner >> 1) & 1, corner >> 2].map((side) => 2 * side - 1),
  );
  const shapes = [{ box: [2, 2, 2] }, { sphere: 1 }, { capsule: { radius: 0.5, height: 2 } }, { hull: cube }];
  shapes.push({ mesh: { vertices: [-1, 1, 1, 1, 1, 1, 0, 1, -1] } }, { mesh: new three.BoxGeometry(2, 2, 2) });
  const world = new sf.World(
    shapes.map((shape, index) => ({ ...shape, position: { x: 9 * index, y: 3, z: 0 }, surface: `s${index}` })),
  );
  for (const index of shapes.keys()) {
    const hit = world.ray([9 * index, 10, 0], [0, -20, 0]);
    assert.deepEqual([hit.solid, hit.surface], [index, `s${index}`]);
    near(hit.point.y, 4);
  }
  assert.equal(world.ray([4, 10, 0], [0, -20, 0]), undefined);
  assert.equal(world.triangles(0).length, 12 * 9);
});

test("a three.js scene is solid as it is drawn, with the marks in its names", () => {
  const mesh = (name, ...size) => Object.assign(new three.Mesh(new three.BoxGeometry(...size)), { name });
  const [scene, group, crates] = [
    new three.Scene(),
    new three.Group(),
    new three.InstancedMesh(new three.BoxGeometry(), undefined, 2),
  ];
  group.add(mesh("floor@ice", 1, 1, 1), mesh("spawn", 9, 9, 9)).position.set(0, -1, 0);
  group.scale.set(-30, 2, 30);
  crates.setMatrixAt(0, new three.Matrix4().makeTranslation(5, 1, 0));
  crates.setMatrixAt(1, new three.Matrix4().makeTranslation(-5, 2, 0));
  const world = new sf.World(sf.solidsOf(scene.add(group, crates, mesh("trigger@water", 2, 2, 2))));
  assert.deepEqual(
    [0, 5, -5].map((x) => Math.round(10 * world.ray([x, 9, 0], [0, -20, 0]).point.y) + 0),
    [0, 15, 25],
  );
  const player = new sf.Character([0, 0.2, 0]);
  const [first] = play(walker, player, still, world, 30);
  assert.deepEqual([player.ground.surface, player.isIn("water"), first.triggers[0].phase], ["ice", true, "enter"]);
});

test("materials, flat triggers and a glTF node's parts are read as a level's are", async () => {
  const material = (name) => Object.assign(new three.MeshBasicMaterial(), { name });
  const block = new three.Mesh(new three.BoxGeometry(), ["a", "a", "top@mud", "a", "a", "a"].map(material));
  const pool = Object.assign(new three.Group(), { userData: { name: "trigger@water" } });
  pool.add(new three.Mesh(new three.BoxGeometry(9, 9, 9)), new three.Mesh());
  const line = Object.assign(new three.Mesh(new three.PlaneGeometry(4, 4)), { name: "trigger@finish" });
  const [world, player] = [
    new sf.World(sf.solidsOf(new three.Scene().add(block, pool, line))),
    new sf.Character([0, 0.5, 0]),
  ];
  assert.deepEqual([world.ray([0, 9, 0], [0, -9, 0]).surface, world.ray([9, 0, 0], [-9, 0, 0]).surface], ["mud", ""]);
  play(walker, player, still, world, 5);
  assert.ok(player.isIn("water") && player.isIn("finish"));

  const level = await loadLevel("a.obj", bytes("usemtl a@Tar\nv -9 0 9\nv 9 0 9\nv 0 0 -9\nf 1 2 3"));
  assert.equal(new sf.World(level).ray([0, 1, 0], [0, -2, 0]).surface, "tar");
});

test("a move keeps what it does not name", () => {
  const world = new sf.World([{ box: [1, 1, 1], position: [5, 2, 0], yaw: 45 }]);
  const flat = new sf.World2d([{ box: [1, 1], position: [5, 2], angle: 45 }]);
  for (const [stage, turn, position] of [
    [world, { yaw: 90 }, [7, 0, 0]],
    [flat, { angle: 90 }, [7, 0]],
  ]) {
    stage.tick++;
    stage.move(0, turn);
    near(stage.pose(0).position.x, 5);
    stage.tick++;
    stage.teleport(0, { position });
  }
  near(world.pose(0).rotation.y, Math.SQRT1_2);
  near(flat.pose(0).angle, 90);
});

test("solids come, carry and go", () => {
  const [world, player] = [new sf.World([FLOOR]), new sf.Character([0, 1.6, 0])];
  const lift = world.add({ box: [3, 1, 3], position: [0, 1, 0] });
  play(walker, player, still, world, 20);
  for (let tick = 1; tick <= 60; tick++) {
    world.tick++;
    world.move(lift, { position: [tick / 30, 1, 0] });
    walker.step(player, still, world);
  }
  near(player.position.x, 2);
  near(world.pose(lift).position.x, 2);
  world.tick++;
  world.remove(lift);
  const events = play(walker, player, still, world, 60);
  assert.deepEqual(
    [player.ground.solid, world.pose(lift), events.filter(({ landed }) => landed > 3).length],
    [0, undefined, 1],
  );
});

test("a clone replays to the same bits under any commands", () => {
  const [random, world] = [seeded(1), new sf.World([FLOOR, { sphere: 2, position: [0, 0, -3] }])];
  const buttons = () => ["jump", "crouch", "ability"].filter(() => random() < 0.2);
  const commands = Array.from(
    { length: 300 },
    () => new sf.Command({ movement: [random(), random()], yaw: 90 * random(), buttons: buttons() }),
  );
  const both = new sf.Switch({ eyes: walker, behind: new sf.ThirdPerson() }, { cycleOn: ["ability"] });
  const player = new sf.Character();
  const [snapshot, active] = [player.clone(), new Set()];
  for (const command of commands) {
    both.step(player, command, world);
    active.add(both.active(player));
  }
  assert.deepEqual([active.size, snapshot.equals(player)], [2, false]);
  for (const command of commands) both.step(snapshot, command, world);
  assert.ok(snapshot.equals(player));
});

test("modifiers, modes and freezing change how it moves", () => {
  const controller = new sf.FirstPerson(
    {},
    { modifiers: { slowDown: { speed: 0.3, ticks: 90 } }, modes: { noclip: {} } },
  );
  const distance = (prepare) => {
    const player = new sf.Character();
    prepare(player);
    play(controller, player, ahead, new sf.World([FLOOR, { box: [9, 9, 1], position: [0, 0, -4.5] }]), 60);
    return -player.position.z;
  };
  const usual = distance(() => {});
  assert.ok(usual > 3 && usual < 4);
  assert.ok(distance((player) => player.applyModifier("slowDown")) < usual - 0.2);
  assert.ok(distance((player) => Object.assign(player, { mode: "noclip" })) > 5);
  near(
    distance((player) => Object.assign(player, { frozen: true })),
    0,
  );
});

test("the cameras stand at the eyes, and before a wall behind", () => {
  const [world, character] = [new sf.World([FLOOR, { box: [9, 9, 1], position: [0, 0, 2] }]), new sf.Character()];
  const frame = { controller: walker, character, look: { yaw: 90, pitch: 0 }, seconds: 0.1 };
  const eyes = new sf.FirstPersonView().update(frame);
  near(eyes.position.y, 1.65, 0.15);
  near(new three.Vector3(0, 0, -1).applyQuaternion(new three.Quaternion().copy(eyes.rotation)).x, -1);
  const { position } = new sf.Orbit().update({ ...frame, look: { yaw: 0, pitch: 0 } }, world);
  assert.ok(position.z > 0.5 && position.z < 1.5, `${position.z}`);
});

test("a platformer runs on tiles and a map, and a switch hands it over", async () => {
  const cells = Array.from({ length: 40 }, (_, x) => [x, 2]);
  const layer = `<layer name="Collision" width="40" height="3"><data encoding="csv">${"0,".repeat(80)}${"1,".repeat(39)}1</data></layer>`;
  const tiles = `<tileset firstgid="1" name="rock" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>`;
  const map = `<map orientation="orthogonal" width="40" height="3" tilewidth="16" tileheight="16">${tiles}${layer}</map>`;
  for (const source of [[{ tiles: { cellSize: [16, 16], cells } }], await loadLevel2d("map.tmx", bytes(map))]) {
    const both = new sf.Switch2d({ run: new sf.Platformer(), glide: new sf.Kinematic2d() });
    const [world, player] = [new sf.World2d(source), new sf.Character2d([30, 0])];
    play(both, player, new sf.Command2d({ movement: [1, 0] }), world, 60);
    assert.ok(player.isGrounded && player.position.x > 100);
    near(player.position.y + both.size(player).y / 2, 32, 0.5);
    assert.ok(play(both, player, new sf.Command2d({ buttons: ["jump"] }), world, 2)[0].jumped);
    both.select(player, "glide");
    assert.equal(both.active(player), "glide");
  }
});

test("a 2D impact tells where, of what kind and after how far", () => {
  const world = new sf.World2d([{ box: [20, 200], position: [60, 0], surface: "brick" }]);
  const [mover, player] = [new sf.Kinematic2d({ shape: { circle: { radius: 10 } } }), new sf.Character2d([30, 5])];
  player.velocity = [1200, 0];
  const [{ solid, surface, kind, point, normal, distance }, ...others] = mover.advance(player, world).impacts;
  assert.deepEqual([solid, surface, kind, normal.x, others], [0, "brick", "wall", -1, []]);
  near(point.x, 50);
  near(point.y, 5);
  near(distance, 9.9);
});

test("a 2D character is moved by a distance once, drawn on the way, and stays while disabled", () => {
  const [mover, world, player] = [new sf.Kinematic2d(), new sf.World2d([]), new sf.Character2d()];
  const step = () => mover.advance(player, world) && player.position.x;
  player.moveBy([8, 0]);
  assert.deepEqual([step(), player.drawnAt(0.25).x, player.velocity.x, step()], [8, 2, 0, 8]);
  Object.assign(player, { velocity: [60, 0], disabled: true });
  assert.deepEqual([step(), player.disabled], [8, true]);
  player.disabled = false;
  near(step(), 9);
});

test("`recover` leaves the ground, and pushes out of any solid that is not dynamic", () => {
  const recovered = (dynamic) => {
    const [mover, player] = [new sf.Kinematic2d({ shape: { box: { size: [10, 10] } } }), new sf.Character2d()];
    const floor = { box: [200, 10], position: [0, 10.1] };
    player.velocity = [0, 60];
    mover.advance(player, new sf.World2d([floor]));
    assert.ok(player.isGrounded);
    player.recover();
    assert.deepEqual([player.isGrounded, player.velocity.y], [false, 60]);
    mover.advance(player, new sf.World2d([floor, { box: [20, 200], position: [13, 0], dynamic }]));
    return player.position.x;
  };
  near(recovered(false), -2.1);
  near(recovered(true), 0);
});

test("an arena's player changes its feel, is frozen, and tells of the wall that it meets", () => {
  const options = { feels: { slow: { preset: "topDown", speed: 50 } }, cycleOn: ["ability"] };
  const arena = new sf.Arena(
    { preset: "topDown" },
    { ...options, obstacles: [{ centre: [400, 0], size: [100, 900] }] },
  );
  const [player, right] = [arena.spawn([0, 0], 1), new sf.ArenaCommand({ movement: [1, 0] })];
  const run = (ticks) => Array.from({ length: ticks }, () => arena.step(player, right)).at(-1);
  assert.ok(arena.step(player, new sf.ArenaCommand({ buttons: ["ability"] })).switched);
  assert.deepEqual([run(30).hits, arena.active(player)], [[], "slow"]);
  near(player.pieces[0].velocity.x, 50);

  arena.select(player, "default");
  player.frozen = true;
  const { centre } = player;
  assert.deepEqual([run(30).switched, player.centre, player.frozen], [false, centre, true]);
  player.frozen = false;
  const [{ piece, normal }] = run(120).hits;
  assert.deepEqual([piece, normal.x, arena.active(player)], [0, -1, "default"]);
});

test("a blob splits, eats, and stops at a rock", () => {
  const settings = { startMass: 100 };
  const [arena, pellets] = [
    new sf.Arena(settings, { obstacles: [{ centre: [600, 0], size: [100, 900] }] }),
    new sf.Pellets(settings),
  ];
  const player = arena.spawn([0, 0]);
  assert.ok(pellets.fill(arena) > 100);
  assert.equal(arena.step(player, new sf.ArenaCommand({ pointer: [300, 0], buttons: ["jump"] })).splits, 1);
  assert.deepEqual([player.pieces.length, player.mass], [2, 100]);
  for (let tick = 0; tick < 400; tick++) arena.step(player, new sf.ArenaCommand({ pointer: [300, 0] }));
  assert.ok(player.pieces.every(({ position }) => position.x > 400 && position.x < 550));
  const [{ position }] = pellets.within(new sf.ArenaCamera(settings).follow(player, 0.1));
  const meal = pellets.eat(arena, { ...player.pieces[0], position });
  assert.ok(meal > 0 && arena.feed(player, 0, meal) === meal && player.mass > 100);
});

test("a sampler keeps a tap between two ticks, and takes other keys", () => {
  const sampler = new sf.Sampler();
  const key = (name, ...states) => states.map((down) => sampler.handle({ type: "key", key: name, down }));
  key("Space", true, false);
  assert.deepEqual([sampler.command().buttons, sampler.command().buttons], [["jump"], []]);
  sampler.bind("KeyW", undefined);
  sampler.bind("KeyI", "back");
  key("KeyW", true);
  key("KeyI", true);
  assert.deepEqual([sampler.command().movement.y, sampler.command2d().movement.y], [-1, 1]);
});

test("a ticker makes up for frames, but not for a stall", () => {
  let [ticker, ticks] = [new sf.Ticker(), 0];
  for (let frame = 0; frame < 145; frame++) ticker.advance(1 / 144, () => ticks++);
  assert.equal(ticks, 60);
  ticker.advance(3600, () => ticks++);
  assert.equal(ticks, 75);
});

test("a mistake is an exception with its cause, and all goes on working", async () => {
  const [world, player, gone] = [new sf.World([FLOOR]), new sf.Character(), new sf.World([])];
  gone.dispose();
  const [protocol, changed] = [new sf.Protocol(sf.field.command()), new sf.World([])];
  changed.add(FLOOR);
  const mistakes = [
    [() => new sf.FirstPerson({ jumpHieght: 1 }), /jumpHieght/],
    [() => new sf.FirstPerson({ jumpHeight: -1 }), /jumpHeight is -1/],
    [() => new sf.FirstPerson({ gravity: Number.NaN }), /gravity is NaN/],
    [() => new sf.FirstPerson({ preset: "quack" }), /quack/],
    [() => new sf.FirstPerson({}, { tickRate: 0 }), /tick/],
    [() => new sf.FirstPerson({}, { modes: { fly: {} } }), /fly/],
    [() => new sf.FirstPerson({}, { tickRate: 30 }).step(player, still, world), /60 ticks a second.*30/],
    [() => new sf.World([FLOOR, { box: [1, 0, 1] }]), /solid 1: size.y is 0/],
    [() => new sf.World([{ box: [1, 1] }]), /box must be 3 numbers/],
    [() => new sf.World([{ ...FLOOR, postion: [1, 1, 1] }]), /postion/],
    [() => new sf.World([{ ...FLOOR, sphere: 1 }]), /one of box/],
    [() => new sf.World([{ mesh: { vertices: [0, 0, 0, 1, 0, 0, 0, 0, 1], indices: [0, 1, 7] } }]), /solid 0.*7/],
    [() => new sf.World([{ mesh: { vertices: [0, 0, 0, 1, 0, 0, 0, 0, Number.NaN] } }]), /solid 0/],
    [() => new sf.World([{ hull: [0, 0, 0, 1] }]), /solid 0/],
    [() => new sf.World(), /array of solids/],
    [() => new sf.Command({ buttons: ["jmup"] }), /no button "jmup"/],
    [() => new sf.Character([0, 1e39, 0]), /position.y/],
    [() => walker.step(new sf.Character2d(), still, world), /character must be a Character/],
    [() => walker.step(player, still, gone), /disposed/],
    [() => new sf.Switch({ walker }).select(player, 5), /name is 5/],
    [() => protocol.addKind(5, sf.field.u8()), /name is 5/],
    [() => protocol.addChannel("chat", "text", { direction: "both", delivery: 3 }), /delivery is 3/],
    [() => protocol.addFingerprint("map", 5), /map must be an ArrayBuffer/],
    [() => protocol.addPlayers(walker, changed), /as it was made/],
    [() => new sf.Client(protocol, {}, {}), /sample/],
    [() => new sf.World([{ mesh: { vertices: [], indeces: [] } }]), /indeces/],
    [() => world.ray([0, 0, 0], [1, 0, 0], Number.NaN), /layers/],
    [() => new sf.Ticker({ tickRate: 0 }), /tickRate/],
    [() => new sf.Sampler().bind("w", "jump"), /KeyW/],
    [() => world.move(9, {}), /9/],
    [() => new sf.Switch({}), /needs a controller/],
    [() => new sf.Switch({ walker }).select(player, "fly"), /fly/],
    [() => new sf.Arena().feed(new sf.Arena().spawn([0, 0]), 5, 1), /piece/],
    [() => new sf.Arena().select(new sf.Arena().spawn([0, 0]), "ship"), /ship/],
    [() => new sf.Arena({}, { feels: { ship: { turnSped: 1 } } }), /feel ship.*turnSped/],
    [() => new sf.Arena({}, { feels: { default: {} } }), /feel default/],
    [() => new sf.Arena({}, { feels: { ship: undefined } }), /feel ship/],
    [() => new sf.Protocol(sf.field.u8(), { timeout: "soon" }), /timeout: .*"soon"/],
    [() => new sf.Protocol(sf.field.f32({ range: [0, 1, 2] })), /length 3/],
    [() => new sf.World([{ capsule: [1, 2] }]), /solid 0: capsule: .*\[1,2\]/],
    [() => protocol.sanitiseWith(5), /sanitise must be a function/],
    [() => new sf.Pellets().apply(Uint8Array.of(255, 255, 255)), /./],
    [() => new sf.Sampler().handle({ type: "wave" }), /wave/],
    [() => new sf.Sampler().handle({ type: "turn", x: 1 }), /missing field `y`/],
    [() => new sf.Sampler().handle({ type: "turn", x: 1, y: "up" }), /y: .*"up"/],
    [() => new sf.Sampler().handle({ type: "lift", finger: 1 }), /unknown field `finger`/],
    [() => new sf.Sampler().handle(null), /must be an object/],
    [() => Object.assign(player.position, { x: 1 }), /read only/],
  ];
  for (const [mistake, cause] of mistakes) {
    assert.throws(
      mistake,
      (error) => !(error instanceof WebAssembly.RuntimeError) && assert.match(error.message, cause) === undefined,
      `${mistake}`,
    );
  }
  await assert.rejects(loadLevel("map.obj", bytes("v 0 0 0\nf 1 2 3")), /line 2/);
  await assert.rejects(loadLevel(5, bytes("")), /name is 5/);
  await assert.rejects(loadLevel("map.fbx", bytes("")), /fbx/);
  await assert.rejects(loadLevel2d("map.tmx", bytes("<map")), /map\.tmx/);
  play(walker, player, ahead, world, 30);
  assert.ok(player.position.z < -1);
});
