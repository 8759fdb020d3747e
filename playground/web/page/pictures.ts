// What src/pictures.rs writes.

export type Pair = [number, number];
export type Triple = [number, number, number];
/** X, Y and the radius. */
export type Circle = Triple;

export interface Player {
  id: string;
  name: string;
  colour: number;
}

export interface Pose {
  position: Triple;
  rotation: [number, number, number, number];
}

export interface Solid {
  surface: string;
  isTrigger: boolean;
  moves: boolean;
  pose: Pose;
  corners: number[];
  /** The radius and the height. */
  capsule: Pair | null;
}

export interface Figure {
  player: Player;
  feet: Triple;
  radius: number;
  height: number;
  yaw: number;
  pitch: number;
  facing: number;
}

export interface Shot {
  colour: number;
  isMine: boolean;
  from: Triple;
  to: Triple;
  hasHit: boolean;
}

export interface ShooterPicture {
  camera: Pose;
  fieldOfView: number;
  me: Figure;
  others: Figure[];
  isThirdPerson: boolean;
  speed: number;
  doing: string;
  aim: Triple;
  rockets: { colour: number; position: Triple }[];
  movers: { solid: number; poses: [Pose, Pose] }[];
  tickFraction: number;
  shots: Shot[];
}

export interface Field {
  min: Pair;
  max: Pair;
  obstacles: { min: Pair; max: Pair; isRound: boolean }[];
}

export interface BlobsPicture {
  centre: Pair;
  size: Pair;
  mass: number;
  blobs: { player: Player; circle: Circle }[];
  pellets: [colour: number, Circle][];
  lumps: Circle[];
}

/** Draws one game. */
export interface Painter {
  /** Returns the words for the gauge, and the players that are in the picture. */
  draw(picture: string, seconds: number): { gauge: string; players: Player[] };
  dispose(): void;
}

export function css(colour: number): string {
  return `#${colour.toString(16).padStart(6, "0")}`;
}
