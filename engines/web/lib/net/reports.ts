import type { Look } from "../values.js";
import type { Entity } from "./field.js";

/** The last three are final: to try again, make a new client. */
export type Status = "connecting" | "playing" | "refused" | "timedOut" | "disconnected";

/** Why a prediction was wrong. An unexplained one means that the two ends do not run the same step. */
export type Cause = "lateInput" | "interference" | "unexplained";

/** Later versions may add types. */
export type ClientEvent =
  /** A hidden entity has left this client's interest, and a rejected one is a predicted spawn that the server did not make. */
  | { type: "spawned" | "despawned" | "hidden" | "ownerChanged" | "rejected"; entity: Entity }
  /** The server made a predicted spawn too, under another id. */
  | { type: "confirmed"; entity: Entity; provisional: Entity }
  /** A replay showed that an effect of `Step.once` did not happen. */
  | { type: "cancelled"; entity: Entity; tick: number; key: number }
  /** The message names the first field that differed, with both values. */
  | { type: "corrected"; entity: Entity; tick: number; cause: Cause; message: string }
  /** The server has turned the view of this client's player: set the sampler's `look`. It can come before its entity. */
  | { type: "viewTurned"; entity: Entity; look: Look }
  | { type: "inputOutOfRange"; message: string };

/** Counts since the client was made. Times are seconds. */
export interface ClientStats {
  readonly roundTrip: number;
  readonly interpolationDelay: number;
  readonly bytesSent: number;
  readonly bytesReceived: number;
  readonly datagramsReceived: number;
  readonly datagramsLost: number;
  readonly malformed: number;
  readonly predictedTicks: number;
  readonly replayedTicks: number;
  readonly predictionsChecked: number;
  readonly corrections: Readonly<Record<Cause, number>>;
  /** What is wrong with the connection and how to fix it, in a few sentences. */
  readonly diagnosis: string;
}
