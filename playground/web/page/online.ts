import { type Connection, connect } from "surefoot";
import { Seat } from "../wasm/bindings.js";
import { Match } from "./match.js";

/** In milliseconds. */
const [FIRST_PAUSE, LONGEST_PAUSE] = [250, 5000];

/** What `surefoot serve --web` says of its match. */
export interface Invitation {
  game: string;
  port: number;
  certificateHash: string | null;
}

export interface Guest {
  name: string;
  isSabotaged: boolean;
  /** Aborted when the player chooses something else. */
  signal: AbortSignal;
  play(match: Match): void;
  tell(notice: string): void;
}

/** There is none where the page is served as plain files. */
export async function invitation(): Promise<Invitation | undefined> {
  try {
    return await (await fetch("match.json")).json();
  } catch {
    return undefined;
  }
}

/** Joins the server, and again whenever the connection ends, as it does in a tab that a phone has frozen. */
export async function stayOnline(guest: Guest): Promise<void> {
  for (let pause = FIRST_PAUSE; !guest.signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    const start = performance.now();
    const { status, reason } = await playOnce(guest).catch((error: Error) => ({ status: "", reason: error.message }));
    if (guest.signal.aborted) return;
    if (status === "refused") return guest.tell(`This page cannot play there: ${reason}`);
    guest.tell(`Not connected: ${reason}. Trying again…`);
    if (performance.now() - start > 4 * LONGEST_PAUSE) pause = FIRST_PAUSE;
    await new Promise((resume) => setTimeout(resume, pause));
    if (document.hidden) await new Promise((resume) => addEventListener("visibilitychange", resume, { once: true }));
  }
}

/** It asks anew each time, since a server that starts again has another certificate. */
async function playOnce({ name, isSabotaged, signal, play }: Guest): Match["ended"] {
  const server = await invitation();
  if (!server) throw new Error("the server does not answer");
  const world = new Uint8Array(await (await fetch("world.bin", { signal })).arrayBuffer());
  const seat = Seat.join(server.game, world, name, isSabotaged);
  let connection: Connection | undefined;
  try {
    const certificateHash = server.certificateHash ?? undefined;
    connection = await connect(`https://${location.hostname}:${server.port}`, { certificateHash });
    signal.throwIfAborted();
  } catch (error) {
    connection?.close();
    // It holds a whole level, and the next try makes another.
    seat.free();
    throw error;
  }
  const match = new Match(server.game, seat, connection);
  play(match);
  return match.ended;
}
