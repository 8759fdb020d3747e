import type { DeviceEvent } from "surefoot";
import { element } from "./dom.js";

let thumb: { finger: number; x: number; y: number } | undefined;

/** Shows the stick that a thumb on the left half makes. The sampler itself draws nothing. */
export function showStick(event: DeviceEvent): void {
  const base = element("stick");
  if (event.type === "touchDown" && event.x < innerWidth / 2) thumb ??= { ...event };
  if (event.type === "release" || (event.type === "touchUp" && event.finger === thumb?.finger)) thumb = undefined;
  base.hidden = !thumb;
  if (!thumb || !("finger" in event && "x" in event) || event.finger !== thumb.finger) return;
  const [x, y] = [event.x - thumb.x, event.y - thumb.y];
  const share = Math.min(1, Math.min(innerWidth, innerHeight) / 8 / Math.hypot(x, y));
  [thumb.x, thumb.y] = [event.x - share * x, event.y - share * y];
  [base.style.left, base.style.top] = [`${thumb.x}px`, `${thumb.y}px`];
  (base.firstElementChild as HTMLElement).style.transform = `translate(${share * x}px, ${share * y}px)`;
}
