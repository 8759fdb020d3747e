// Run `cargo run --example browser_server --features webtransport`, and open this page with the query that it prints.

import { Client, Controls, connect, FirstPerson, field, init, Protocol, Sampler, World } from "surefoot";

const query = new URLSearchParams(location.search);
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const report = /** @type {HTMLElement} */ (document.querySelector("pre"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
addEventListener("error", (event) => report.append(event.message));

// All of this is as the server declares it.
await init();
const ferry = {
  legs: [
    { seconds: 4, offset: { x: 8, y: 0, z: 0 } },
    { seconds: 4, offset: { x: 0, y: 0, z: 0 } },
  ],
  eased: true,
  looped: true,
};
const world = new World([
  { box: [400, 1, 400], position: [0, -0.5, 0] },
  { box: [4, 0.25, 4], position: [-4, 0.125, -6], path: ferry },
]);
const protocol = new Protocol(field.command());
const players = protocol.addPlayers(new FirstPerson(), world);
const runner = field.struct({ character: field.character(), stamina: field.f32({ ownerOnly: true }) });
const runners = protocol.addKind("runner", runner, players);
const chat = protocol.addChannel("chat", "text", { direction: "both" });

const sampler = new Sampler();
const controls = new Controls(canvas, sampler);
const connection = await connect(query.get("server") ?? "", { certificateHash: query.get("hash") ?? undefined });
const client = new Client(protocol, connection, { sample: () => sampler.command() });
client.predict(runners, (runner, command, step) => {
  const change = Math.fround((command.buttons.includes("sprint") ? -0.5 : 0.25) * step.dt);
  runner.stamina = Math.min(Math.max(Math.fround(runner.stamina + change), 0), 1);
});

let heard = "";
/** @param {number} now */
function frame(now, before = now) {
  requestAnimationFrame((next) => frame(next, now));
  controls.update((now - before) / 1000);
  client.update();
  for (const event of client.events()) {
    if (event.type === "spawned" && client.owned.includes(event.entity)) client.send(chat, `${client.id} is here`);
    if (event.type === "viewTurned") sampler.look = event.look;
  }
  heard = client.receive(chat).at(-1) ?? heard;

  pen.reset();
  pen.setTransform(10, 0, 0, 10, 180, 180);
  const deck = client.world?.pose(1)?.position;
  pen.fillStyle = "steelblue";
  if (deck) pen.fillRect(deck.x - 2, deck.z - 2, 4, 4);
  pen.fillStyle = "orange";
  for (const { character } of client.entities(runners).values()) {
    pen.fillRect(character.position.x - 0.5, character.position.z - 0.5, 1, 1);
  }
  report.textContent = `${client.reason ?? client.status}\nstamina ${client.mine(runners)?.stamina.toFixed(2)}\n${heard}`;
}
requestAnimationFrame(frame);

// For the browser's console.
Object.assign(globalThis, { client, runners });
