import { refuseUnknown } from "./values.js";

/** Plain data, so it can be posted to a worker. Places are CSS pixels from the element's top left. */
export type DeviceEvent =
  | { type: "key"; key: string; down: boolean }
  | { type: "turn"; x: number; y: number }
  | { type: "sticks"; movement: readonly [number, number]; look: readonly [number, number] }
  | { type: "screen"; width: number; height: number }
  | { type: "touchDown" | "touchMove"; finger: number; x: number; y: number }
  | { type: "touchUp"; finger: number }
  | { type: "point"; x: number; y: number; width: number; height: number }
  | { type: "lift" | "release" }
  | { type: "frame"; seconds: number };

/** A `Sampler`, or whatever stands in for one. */
export interface DeviceSink {
  handle(event: DeviceEvent): void;
}

export interface ControlsOptions {
  /**
   * With `"look"`, a click locks the mouse, and fingers make a stick on the left and turn the view on the right. With
   * `"point"`, the mouse or a finger points, as in an arena. Default: `"look"`.
   */
  pointer?: "look" | "point";
}

const MOUSE = ["MouseLeft", "MouseMiddle", "MouseRight", "MouseBack", "MouseForward"];
/** In the order of the standard mapping. */
const GAMEPAD =
  "South East West North LeftBumper RightBumper LeftTrigger RightTrigger Select Start LeftThumb RightThumb Up Down Left Right"
    .split(" ")
    .map((name) => `Gamepad${name}`);
/** These would scroll the page, or open its menu. */
const SWALLOWED = /^(Space|Arrow|Alt)/;

/**
 * Feeds a sampler from the keyboard, the mouse, gamepads and fingers on an element. Inside it, anything with
 * `data-key="Space"` is a touch button for that key.
 */
export class Controls {
  readonly #element: HTMLElement;
  readonly #sink: DeviceSink;
  readonly #points: boolean;
  readonly #stop = new AbortController();
  readonly #touchAction: string;
  /** Each finger's button, if it is on one. */
  readonly #fingers = new Map<number, string | undefined>();
  #padKeys = new Set<string>();

  constructor(element: HTMLElement, sink: DeviceSink, options: ControlsOptions = {}) {
    refuseUnknown(options, ["pointer"]);
    [this.#element, this.#sink, this.#points] = [element, sink, options.pointer === "point"];
    [this.#touchAction, element.style.touchAction] = [element.style.touchAction, "none"];
    const page = element.ownerDocument;
    const listening = { signal: this.#stop.signal, passive: false };

    page.addEventListener("keydown", (event) => this.#keyDown(event), listening);
    page.addEventListener("keyup", (event) => this.#key(event.code, false), listening);
    // Pointer events tell of only the first of two buttons that are held.
    element.addEventListener("mousedown", (event) => this.#mouseDown(event), listening);
    page.addEventListener("mouseup", (event) => this.#key(MOUSE[event.button], false), listening);
    element.addEventListener("wheel", (event) => this.#wheel(event), listening);
    element.addEventListener("contextmenu", (event) => event.preventDefault(), listening);
    element.addEventListener("pointerdown", (event) => this.#fingerDown(event), listening);
    element.addEventListener("pointermove", (event) => this.#move(event), listening);
    for (const end of ["pointerup", "pointercancel", "pointerleave"] as const) {
      element.addEventListener(end, (event) => this.#lift(event), listening);
    }
    // After these, no release would be heard of.
    page.defaultView?.addEventListener("blur", () => this.#release(), listening);
    page.addEventListener("visibilitychange", () => this.#release(), listening);
    page.addEventListener("pointerlockchange", () => this.isLocked || this.#release(), listening);
  }

  /** Whether the mouse turns the view. */
  get isLocked(): boolean {
    return this.#element.ownerDocument.pointerLockElement === this.#element;
  }

  /** Reads the gamepads. Call it once a frame, with the seconds since the last. */
  update(seconds: number): void {
    // An insecure page has none.
    const pads = (navigator.getGamepads?.() ?? []).flatMap((pad) => (pad?.mapping === "standard" ? [pad] : []));
    const keys = new Set(GAMEPAD.filter((_, button) => pads.some((pad) => pad.buttons[button]?.pressed)));
    for (const key of this.#padKeys) if (!keys.has(key)) this.#key(key, false);
    for (const key of keys) if (!this.#padKeys.has(key)) this.#key(key, true);
    this.#padKeys = keys;
    const further = (one: number, other: number) => (Math.abs(other) > Math.abs(one) ? other : one);
    const axis = (index: number) => pads.map((pad) => pad.axes[index] ?? 0).reduce(further, 0);
    this.#sink.handle({ type: "sticks", movement: [axis(0), -axis(1)], look: [axis(2), -axis(3)] });
    this.#sink.handle({ type: "frame", seconds });
  }

  /** Stops listening, and lets go of everything. */
  dispose(): void {
    this.#stop.abort();
    this.#release();
    this.#element.style.touchAction = this.#touchAction;
    if (this.isLocked) this.#element.ownerDocument.exitPointerLock();
  }

  #key(key: string | undefined, down: boolean): void {
    if (key) this.#sink.handle({ type: "key", key, down });
  }

  #keyDown(event: KeyboardEvent): void {
    // macOS never tells of the release of a key that was pressed with Command.
    if (isForPage(event) || event.metaKey) return;
    if (SWALLOWED.test(event.code) || (this.isLocked && event.ctrlKey)) event.preventDefault();
    this.#key(event.code, true);
  }

  #mouseDown(event: MouseEvent): void {
    if (isForPage(event)) return;
    if (this.#points || this.isLocked) this.#key(MOUSE[event.button], true);
    // A browser refuses a lock that comes just after Escape. The next click gets it.
    else Promise.resolve(this.#element.requestPointerLock?.()).catch(() => {});
  }

  #wheel(event: WheelEvent): void {
    if (!this.isLocked || event.deltaY === 0) return;
    event.preventDefault();
    for (const down of [true, false]) this.#key(event.deltaY > 0 ? "WheelDown" : "WheelUp", down);
  }

  #fingerDown(event: PointerEvent): void {
    if (event.pointerType === "mouse" || isForPage(event)) return;
    // Or a tap would be a click as well.
    event.preventDefault();
    const { x, y, width, height } = this.#place(event);
    const key = (event.target as Element).closest<HTMLElement>("[data-key]")?.dataset.key;
    if (this.#fingers.size === 0 && !this.#points) this.#sink.handle({ type: "screen", width, height });
    this.#fingers.set(event.pointerId, key);
    this.#key(key, true);
    // A thumb on the fire button also aims.
    if (!this.#points && (!key || x > width / 2))
      this.#sink.handle({ type: "touchDown", finger: event.pointerId, x, y });
    this.#move(event);
  }

  #move(event: PointerEvent): void {
    const isMouse = event.pointerType === "mouse";
    if (!isMouse && !this.#fingers.has(event.pointerId)) return;
    const { x, y, width, height } = this.#place(event);
    if (this.#points) {
      if (!this.#fingers.get(event.pointerId)) this.#sink.handle({ type: "point", x, y, width, height });
    } else if (!isMouse) {
      this.#sink.handle({ type: "touchMove", finger: event.pointerId, x, y });
    } else if (this.isLocked) {
      this.#sink.handle({ type: "turn", x: event.movementX, y: event.movementY });
    }
  }

  #lift({ type, pointerType, pointerId }: PointerEvent): void {
    const key = this.#fingers.get(pointerId);
    if (pointerType === "mouse" ? type !== "pointerleave" : !this.#fingers.delete(pointerId)) return;
    if (![...this.#fingers.values()].includes(key)) this.#key(key, false);
    if (pointerType !== "mouse") this.#sink.handle({ type: "touchUp", finger: pointerId });
    if (!key) this.#sink.handle({ type: "lift" });
  }

  #release(): void {
    this.#fingers.clear();
    this.#padKeys.clear();
    this.#sink.handle({ type: "release" });
  }

  #place({ clientX, clientY }: PointerEvent) {
    const { left, top, width, height } = this.#element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top, width, height };
  }
}

/** Whether the player is typing, or using one of the page's own controls. */
function isForPage(event: Event): boolean {
  const target = event.composedPath()[0] as Partial<Element>;
  return !!target.closest?.(
    ":is(input, textarea, select, button, a[href], summary, [contenteditable]):not([data-key])",
  );
}
