// What the types must refuse. The check fails if one of these lines is accepted.

import {
  Character,
  Character2d,
  Client,
  Command,
  connect,
  FirstPerson,
  field,
  Platformer,
  Protocol,
  Switch,
  World,
  World2d,
} from "surefoot";
import { loadLevel, loadLevel2d } from "surefoot/levels";

const [world, controller] = [new World([]), new FirstPerson({ preset: "quake", jumpHeight: 1 })];
// @ts-expect-error
new FirstPerson({ jumpHieght: 1 });
// @ts-expect-error
new FirstPerson({ preset: "quack" });
// @ts-expect-error
new Command({ buttons: ["jmup"] });
// @ts-expect-error
controller.step(new Character2d(), new Command(), world);
// @ts-expect-error
controller.step(new Character(), new Command(), new World2d([]));
// @ts-expect-error
new World(await loadLevel2d("map.tmx", new Uint8Array()));
// @ts-expect-error
new World2d(await loadLevel("map.obj", new Uint8Array()));
// @ts-expect-error
new Character().position.x = 1;
// @ts-expect-error
new Switch({ walk: controller }).select(new Character(), "fly");
// @ts-expect-error
new Switch({ walk: new Platformer() });

const protocol = new Protocol(field.struct({ push: field.vec2(), fire: field.bool() }));
const ships = protocol.addKind("ship", field.struct({ team: field.choice(["red", "blue"]), score: field.u64() }));
// @ts-expect-error
const client = new Client(protocol, await connect(""), { sample: () => ({ push: { x: 0, y: 0 } }) });
client.predict(ships, (ship) => {
  // @ts-expect-error
  ship.team = "green";
  // @ts-expect-error
  ship.score = 1;
});
