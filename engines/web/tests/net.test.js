// The client in Node, against the library's own servers.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as sf from "surefoot";
import { meet, meetInProcess } from "./support/peer.js";

await sf.init();
const { field } = sf;

const tuple = (...members) => field.struct({ ...members });
const EVERYTHING = field.struct({
  flag: field.bool(),
  small: tuple(field.u8(), field.i8()),
  middle: tuple(field.u16(), field.i16()),
  large: tuple(field.u32(), field.i32()),
  huge: tuple(field.u64(), field.i64()),
  narrow: field.u8({ bits: 5 }),
  count: field.u32({ varint: true }),
  share: field.f32({ range: [0, 2], bits: 8 }),
  vectors: tuple(field.vec2(), field.vec3(), field.quat()),
  name: field.text(7),
  team: field.choice(["Red", "Blue"]),
  target: field.optional(field.entity()),
  scores: field.array(field.u16(), 3),
  held: field.buttons(),
});

function spatial(
  t,
  { sample = () => new sf.Command({ movement: [0, 1] }), settings, dart = { flown: field.u16() } } = {},
) {
  const world = new sf.World([
    { box: [200, 1, 200], position: [0, -0.5, 0] },
    { box: [200, 3, 0.25], position: [0, 1.5, -3] },
  ]);
  const protocol = new sf.Protocol(field.command());
  const declared = {
    players: protocol.addPlayers(new sf.FirstPerson(settings), world),
    darts: protocol.addKind("dart", field.struct(dart)),
    beacons: protocol.addKind("beacon", field.struct({ position: field.vec3({ as: "position", interpolate: true }) })),
    everything: protocol.addChannel("everything", EVERYTHING, { direction: "both" }),
    said: protocol.addChannel("said", "text", { direction: "toClient" }),
    bytes: protocol.addChannel("bytes", "bytes", { direction: "both", delivery: "unordered" }),
  };
  return { ...declared, ...meet(t, "spatial", protocol, sample) };
}

function assertExact({ status, reason, stats }) {
  assert.equal(status, "playing", reason);
  assert.deepEqual(stats.corrections, { lateInput: 0, interference: 0, unexplained: 0 });
  assert.ok(stats.predictionsChecked > 100 && stats.datagramsLost > 0);
}

test("a player is predicted exactly while the server opens a door and changes gravity", async (t) => {
  const sample = (tick) =>
    new sf.Command({ movement: [0, 1], yaw: tick % 20, buttons: tick % 200 === 0 ? ["jump"] : [] });
  const { client, play, players, beacons } = spatial(t, { sample });
  let highest = 0;
  await play(120);
  assert.ok(client.mine(players).position.z > -3);
  await play(480, () => {
    client.update();
    highest = Math.max(highest, client.mine(players).position.y);
  });
  assertExact(client);
  assert.ok(client.mine(players).position.z < -20 && highest > 0.5);
  assert.deepEqual([client.id, client.owner(client.owned[0]), client.world.pose(1).position.y], [7n, 7n, 10.5]);
  const [beacon] = client.entities(beacons).values();
  assert.ok(Math.abs(beacon.position.x - client.viewTick / 60) < 0.02);
});

test("a step in TypeScript spawns, is confirmed, and plays each effect once", async (t) => {
  for (const stride of [1, 2]) {
    const sample = (tick) => new sf.Command({ buttons: tick > 60 && tick < 400 && tick % 50 === 0 ? ["fire"] : [] });
    const { client, play, players, darts } = spatial(t, { sample });
    let bangs = 0;
    client.predict(players, (_, command, step) => {
      if (!command.buttons.includes("fire")) return;
      step.spawn(darts, { flown: 0 });
      bangs += Number(step.once(1));
    });
    client.predict(darts, (dart, _, step) => {
      dart.flown += stride;
      if (dart.flown === 60) step.despawn();
    });
    await play(500);
    const events = client.events();
    assert.equal(bangs, 6);
    if (stride === 2) {
      assert.match(events.find(({ cause }) => cause === "unexplained").message, /flown/);
    } else {
      assertExact(client);
      assert.deepEqual([events.filter(({ type }) => type === "confirmed").length, client.entities(darts).size], [6, 0]);
    }
  }
});

test("every type of field means to Rust what it means here", async (t) => {
  const { client, play, everything, said, bytes } = spatial(t);
  await play(90);
  const message = {
    flag: true,
    small: { 0: 255, 1: -128 },
    middle: { 0: 65535, 1: -2 },
    large: { 0: 2 ** 32 - 1, 1: -(2 ** 31) },
    huge: { 0: 2n ** 64n - 1n, 1: -(2n ** 40n) },
    narrow: 31,
    count: 70000,
    share: 2,
    vectors: { 0: { x: 1, y: -2 }, 1: { x: 0.5, y: 0, z: 3 }, 2: { x: 0, y: 1, z: 0, w: 0 } },
    name: "Zoë <b>",
    team: "Blue",
    target: client.owned[0],
    scores: [1, 2, 3],
    held: ["jump", "fire"],
  };
  client.send(everything, message);
  client.send(
    bytes,
    Uint8Array.from({ length: 5000 }, (_, index) => index),
  );
  await play(180);
  assert.deepEqual(client.receive(everything), [{ ...message, name: "Zoë <b" }]);
  const [seen] = client.receive(said);
  const parts = ["(255, -128)", "(65535, -2)", "(4294967295, -2147483648)", "(18446744073709551615, -1099511627776)"];
  for (const part of [...parts, "count: 70000", "Vec3(0.5, 0.0, 3.0)", "Zoë <b", "Blue", "Some(", "[1, 2, 3]"]) {
    assert.ok(seen.includes(part), `${part} is not in ${seen}`);
  }
  assert.deepEqual(client.receive(bytes), [Uint8Array.from({ length: 5000 }, (_, index) => index).reverse()]);
  assert.throws(() => client.send(everything, { ...message, scores: [1, 2, -1] }), /everything.scores\[2\] is -1/);
  assert.throws(() => client.send(said, "hello"), /said/);
});

test("a client that differs is refused, with the difference", async (t) => {
  for (const [options, cause] of [
    [{ settings: { gravity: 3 } }, /gravity/],
    [{ dart: { flown: field.u8() } }, /dart|flown/],
  ]) {
    const { client, play } = spatial(t, options);
    await play(90);
    assert.equal(client.status, "refused");
    assert.match(client.reason, cause);
  }
});

test("it plays on with no frames, as in a hidden tab", async (t) => {
  const { client, play } = spatial(t);
  await play(60);
  await play(1800, () => {});
  await play(120);
  assert.deepEqual([client.status, client.stats.corrections.unexplained], ["playing", 0]);
  assert.ok(client.tick > 1980);
});

test("an exception in a step comes out of `update`, and the client goes on", async (t) => {
  const { client, play, players } = spatial(t);
  await play(60);
  for (const [step, cause] of [
    [() => assert.fail("broken"), /broken/],
    [() => client.stats, /inside its own/],
    [() => 5, /must be a Character/],
  ]) {
    client.predict(players, step);
    await assert.rejects(play(5), cause);
  }
  let kept;
  client.predict(players, (_, __, step) => {
    kept = step;
  });
  await play(60);
  assert.throws(() => kept.once(1), /until its function returns/);
  assert.throws(() => client.receive(players), /not a channel/);
  assert.equal(client.status, "playing");
  client.disconnect();
  assert.deepEqual([client.status, client.reason], ["disconnected", "this client left"]);
});

test("a platformer is predicted exactly", async (t) => {
  const protocol = new sf.Protocol(field.command2d());
  const players = protocol.addPlayers(
    new sf.Platformer({ preset: "agile" }),
    new sf.World2d([{ box: [3000, 32], position: [0, 64] }]),
  );
  const sample = (tick) => new sf.Command2d({ movement: [1, 0], buttons: tick % 50 < 9 ? ["jump"] : [] });
  const { client, play } = meet(t, "planar", protocol, sample);
  await play(480);
  assertExact(client);
  assert.ok(client.mine(players).position.x > 500);
});

test("a platformer in a crowd is predicted to stop at another player", async () => {
  const furthest = async (options) => {
    const protocol = new sf.Protocol(field.command2d());
    const world = new sf.World2d([{ box: [3000, 32], position: [0, 28] }]);
    const players = protocol.addPlayers(new sf.Platformer({ blockedByCharacters: true }), world, options);
    const { client, play } = meetInProcess("crowded", protocol, () => new sf.Command2d({ movement: [1, 0] }));
    let [most, wall] = [0, undefined];
    client.predict(players, (player, _, { events }) => {
      most = Math.max(most, player.position.x);
      wall = events.impacts.find(({ kind }) => kind === "wall")?.solid;
    });
    await play(300);
    assert.deepEqual([client.status, client.stats.corrections.unexplained], ["playing", 0]);
    return { most, wall };
  };
  const { most, wall } = await furthest({ inCrowd: true });
  assert.ok(Math.abs(most - 87.9) < 0.02 && wall >= 2 ** 31, `${most} at ${wall}`);
  assert.ok((await furthest({})).most > 95);
});

function turning(sample) {
  const protocol = new sf.Protocol(field.command());
  const world = new sf.World([{ box: [200, 1, 200], position: [0, -0.5, 0] }]);
  return { players: protocol.addPlayers(new sf.FirstPerson(), world), ...meetInProcess("turning", protocol, sample) };
}

test("each turn of the view is an event, once and in order", async () => {
  const { client, play } = turning(() => new sf.Command());
  const turns = () =>
    client
      .events()
      .filter(({ type }) => type === "viewTurned")
      .map(({ entity, look }) => [entity, Math.round(look.yaw), Math.round(look.pitch)]);
  await play(300);
  const [entity] = client.owned;
  assert.deepEqual(turns(), [
    [entity, 90, 0],
    [entity, -90, 45],
  ]);
  await play(10);
  assert.deepEqual(turns(), []);
});

test("another player's velocity is that of its picture", async () => {
  const { client, play, players } = turning(() => new sf.Command({ movement: [0, 1] }));
  await play(180);
  const [mine] = client.owned;
  const [other, { velocity }] = [...client.entities(players)].find(([entity]) => entity !== mine);
  const { x, y, z } = client.viewVelocity(players, other);
  assert.ok(Math.hypot(x - 3, y, z) < 0.1 && velocity.x === 0, `${x}, ${y}, ${z}`);
  assert.ok(Math.abs(client.viewVelocity(players, mine).z - client.mine(players).velocity.z) < 0.01);
  assert.equal(client.viewVelocity(players, other + 1000), undefined);
});

function carting(sanitise) {
  const protocol = new sf.Protocol(field.struct({ throttle: field.i8() }));
  const carts = protocol.addKind("cart", field.struct({ distance: field.i32() }));
  if (sanitise) protocol.sanitiseWith(sanitise);
  const match = meetInProcess("sanitised", protocol, (tick) => ({ throttle: tick % 50 }));
  match.client.predict(carts, (cart, { throttle }) => ({ distance: cart.distance + throttle }));
  return match;
}

test("a server's sanitiser is predicted exactly by the same one, and not without it", async () => {
  const returning = ({ throttle }) => ({ throttle: Math.min(throttle, 10) });
  for (const sanitise of [returning, (pedal) => void Object.assign(pedal, returning(pedal)), undefined]) {
    const { client, play } = carting(sanitise);
    await play(480);
    if (sanitise) assertExact(client);
    else assert.ok(client.stats.corrections.unexplained > 20);
  }
});

test("a sanitiser's mistake comes out of `update`, and the client goes on", async () => {
  let sanitise = () => {};
  const { client, play } = carting((pedal) => sanitise(pedal));
  await play(60);
  for (const [mistake, cause] of [
    [() => assert.fail("broken"), /broken/],
    [() => client.stats, /inside its own/],
    [() => ({ throttle: 300 }), /sanitised input.throttle is 300/],
  ]) {
    sanitise = mistake;
    await assert.rejects(play(5), cause);
  }
  sanitise = () => {};
  await play(60);
  assert.equal(client.status, "playing");
});

test("a blob is predicted exactly", async (t) => {
  const arena = new sf.Arena({ startMass: 400 }, { obstacles: [{ centre: [300, 10], radius: 80 }] });
  const protocol = new sf.Protocol(field.arenaCommand(), arena.space);
  const blobs = protocol.addKind("blob", field.arenaPlayer());
  for (const [name, fields] of Object.entries(arena.fingerprints)) protocol.addFingerprint(name, fields);
  const sample = (tick) =>
    new sf.ArenaCommand({ pointer: [300, tick % 70], buttons: tick % 100 === 0 ? ["jump"] : [] });
  const { client, play } = meet(t, "arena", protocol, sample);
  client.predict(blobs, (blob, command) => void arena.step(blob, command));
  await play(480);
  assertExact(client);
  assert.ok(client.mine(blobs).pieces.length > 2);
});
