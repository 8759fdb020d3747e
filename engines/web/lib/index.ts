export {
  Arena,
  ArenaCamera,
  ArenaCommand,
  type ArenaEvents,
  type ArenaOptions,
  ArenaPlayer,
  type ArenaView,
  type Obstacle,
  Pellets,
  type Piece,
} from "./arena.js";
export { type Camera, FirstPersonView, type Frame, Orbit } from "./cameras.js";
export { Character, Command, type Ground, type Wishes } from "./character.js";
export { Character2d, Command2d, type Ground2d } from "./character2d.js";
export { type Controller, type ControllerOptions, FirstPerson, Kinematic, Switch, ThirdPerson } from "./controllers.js";
export { type Controller2d, Kinematic2d, Platformer, type Stride, Switch2d } from "./controllers2d.js";
export { Controls, type ControlsOptions, type DeviceEvent, type DeviceSink } from "./controls.js";
export type { Events, Events2d, Impact, Impact2d, TriggerEvent } from "./events.js";
export type { WasmSource } from "./module.js";
export { init } from "./native.js";
export { Client, type ClientOptions } from "./net/client.js";
export { type Connection, type ConnectOptions, connect, whyNoWebTransport } from "./net/connection.js";
export { type Entity, type Field, type FieldOptions, field, type Seen, type ValueOf } from "./net/field.js";
export {
  type Channel,
  type ChannelOptions,
  type Kind,
  type NetSettings,
  type PlayersOptions,
  Protocol,
  type Sanitise,
} from "./net/protocol.js";
export type { Cause, ClientEvent, ClientStats, Status } from "./net/reports.js";
export type { Predict, Step } from "./net/step.js";
export type { SwitchOptions } from "./recipe.js";
export { type Action, Sampler, type SamplerSettings } from "./sampler.js";
export type * from "./settings.generated.js";
export type { AttributeLike, GeometryLike, Mesh, Path, Placement, Shape, Solid } from "./solids.js";
export type { Placement2d, Shape2d, Solid2d } from "./solids2d.js";
export type { State } from "./state.js";
export { type ObjectLike, solidsOf } from "./three.js";
export { Ticker } from "./ticker.js";
export type { Button, Look, Quat, QuatLike, Vec2, Vec2Like, Vec3, Vec3Like } from "./values.js";
export { type Hit, type Stage, type TickOptions, World, World2d } from "./world.js";
