import type { ClientStats } from "surefoot";
import { element, write } from "./dom.js";
import type { Match } from "./match.js";
import { css, type Player } from "./pictures.js";

/** In seconds. */
const INTERVAL = 0.5;

/** The network panel and the list of players, for one match. */
export class Readout {
  #before = { bytesSent: 0, bytesReceived: 0 };
  #elapsed = INTERVAL;

  constructor(readonly match: Match) {}

  update(seconds: number, players: Player[]): void {
    this.#elapsed += seconds;
    if (this.#elapsed < INTERVAL) return;
    const stats: ClientStats = JSON.parse(this.match.seat.stats());
    const { lateInput, interference, unexplained } = stats.corrections;
    const rate = (bytes: number) => `${(bytes / this.#elapsed / 1000).toFixed(1)} kB/s`;
    const roundTrip = `${Math.round(1000 * stats.roundTrip)} ms`;
    write("headline", `${this.match.connection ? roundTrip : "Alone"} · ${unexplained} unexplained`);
    element("headline").classList.toggle("faulty", unexplained > 0);
    write("round-trip", roundTrip);
    write("delay", `${Math.round(1000 * stats.interpolationDelay)} ms`);
    write("down", rate(stats.bytesReceived - this.#before.bytesReceived));
    write("up", rate(stats.bytesSent - this.#before.bytesSent));
    write("lost", stats.datagramsLost);
    write("moved", Math.round(this.match.seat.distance()));
    write("checked", stats.predictionsChecked);
    write("late", lateInput);
    write("interference", interference);
    write("unexplained", unexplained);
    write("diagnosis", stats.diagnosis);
    element("players").replaceChildren(...new Map(players.map((player) => [player.id, item(player)])).values());
    [this.#before, this.#elapsed] = [stats, 0];
  }
}

function item({ name, colour }: Player): HTMLElement {
  const entry = document.createElement("li");
  entry.textContent = name;
  entry.style.color = css(colour);
  return entry;
}
