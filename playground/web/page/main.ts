import { Controls, type DeviceEvent, whyNoWebTransport } from "surefoot";
import init from "../wasm/bindings.js";
import wasm from "../wasm/bindings_bg.wasm?url";
import { element, write } from "./dom.js";
import { Match } from "./match.js";
import { invitation, stayOnline } from "./online.js";
import type { Painter } from "./pictures.js";
import { Readout } from "./readout.js";
import { showStick } from "./stick.js";

/** In milliseconds. */
const [NOTICE_TIME, SLOW_FRAME] = [12_000, 40];
/** In CSS pixels. */
const ROOM_FOR_THE_PANEL = 900;

const query = new URLSearchParams(location.search);
const name = element<HTMLInputElement>("name");
const tell = (notice: string) => write("notice", notice);
let choice = new AbortController();
let shown: { match: Match; controls: Controls; readout: Readout; painter?: Painter } | undefined;

async function play(match: Match): Promise<void> {
  shown?.match.leave();
  shown?.controls.dispose();
  shown?.painter?.dispose();
  shown?.match.seat.free();
  const handle = (event: DeviceEvent) => {
    showStick(event);
    match.seat.handle(JSON.stringify(event));
  };
  const isBlobs = match.game === "blobs";
  const controls = new Controls(element("stage"), { handle }, { pointer: isBlobs ? "point" : "look" });
  const mine: typeof shown = { match, controls, readout: new Readout(match) };
  shown = mine;
  document.body.dataset.game = match.game;
  tell("");
  try {
    const { paint } = await (isBlobs ? import("./blobs.js") : import("./shooter.js"));
    if (shown === mine) mine.painter = paint(element("picture"), match.seat.scenery());
  } catch (error) {
    tell(`This browser cannot draw the game. ${error}`);
  }
}

function choose(game: string): void {
  choice.abort();
  choice = new AbortController();
  shown?.match.leave();
  if (game !== "online") return void play(Match.alone(game === "blobs" ? game : "shooter", name.value));
  tell("Joining…");
  stayOnline({ name: name.value, isSabotaged: query.has("sabotage"), signal: choice.signal, play, tell });
}

function frame(now: number, before = now): void {
  const ask = () => requestAnimationFrame((next) => frame(next, now));
  // A browser runs slow frames back to back, and lets datagrams wait. A timer takes its turn behind them.
  if (now - before > SLOW_FRAME) setTimeout(ask);
  else ask();
  if (!shown) return;
  const seconds = (now - before) / 1000;
  shown.controls.update(seconds);
  shown.match.frame(seconds);
  const picture = shown.match.seat.picture(seconds);
  const drawn = picture ? shown.painter?.draw(picture, seconds) : undefined;
  write("gauge", drawn?.gauge ?? "");
  shown.readout.update(seconds, drawn?.players ?? []);
}

function listen(): void {
  element("choices").addEventListener("submit", (event) => {
    event.preventDefault();
    element<HTMLDetailsElement>("menu").open = false;
    // So that a reload keeps the name.
    query.set("name", name.value);
    history.replaceState(null, "", `?${query}`);
    choose((event.submitter as HTMLButtonElement).value);
  });
  element("respawn").addEventListener("click", () => {
    shown?.match.seat.give_up();
    element("respawn").blur();
  });
  addEventListener("keydown", ({ code, target }) => code === "KeyR" && target !== name && shown?.match.seat.give_up());
  // Keys go to whatever has the focus, and the game should have them back.
  for (const panel of document.querySelectorAll("details")) {
    panel.addEventListener("toggle", () => (document.activeElement as HTMLElement | null)?.blur());
  }
  addEventListener("pointerdown", ({ pointerType }) =>
    document.body.classList.toggle("touch", pointerType !== "mouse"),
  );
}

async function start(): Promise<void> {
  const isTouched = matchMedia("(pointer: coarse)").matches;
  document.body.classList.toggle("touch", isTouched);
  element<HTMLDetailsElement>("network").open = !isTouched && innerWidth >= ROOM_FOR_THE_PANEL;
  name.value = query.get("name") ?? "";
  const [server] = await Promise.all([invitation(), init({ module_or_path: new URL(wasm, import.meta.url) })]);
  const lack = server && whyNoWebTransport();
  element<HTMLButtonElement>("join").disabled = !server || !!lack;
  listen();
  choose(query.get("alone") ?? (server && !lack ? "online" : (server?.game ?? "shooter")));
  if (lack) {
    tell(`${lack} You are playing alone, with bots.`);
    setTimeout(() => tell(""), NOTICE_TIME);
  }
  requestAnimationFrame(frame);
}

start().catch((error: unknown) => tell(`This browser cannot start the game. ${error}`));
