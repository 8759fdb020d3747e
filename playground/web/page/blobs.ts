import { type BlobsPicture, type Circle, css, type Field, type Painter } from "./pictures.js";

const GRID = 100;

export function paint(frame: HTMLElement, scenery: string): Painter {
  const field: Field = JSON.parse(scenery);
  const canvas = frame.appendChild(document.createElement("canvas"));
  const pen = canvas.getContext("2d", { alpha: false });
  if (!pen) throw new Error("It has no 2D canvas.");
  return {
    draw(json) {
      const picture: BlobsPicture = JSON.parse(json);
      const density = Math.min(devicePixelRatio, 2);
      const [width, height] = [Math.round(frame.clientWidth * density), Math.round(frame.clientHeight * density)];
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const scale = Math.max(width / picture.size[0], height / picture.size[1]);
      pen.resetTransform();
      pen.fillStyle = "#0b0f17";
      pen.fillRect(0, 0, width, height);
      pen.setTransform(
        scale,
        0,
        0,
        scale,
        width / 2 - scale * picture.centre[0],
        height / 2 - scale * picture.centre[1],
      );
      drawField(pen, field, picture, density / scale);
      drawBodies(pen, picture, density / scale);
      return { gauge: `Mass ${Math.round(picture.mass)}`, players: picture.blobs.map((blob) => blob.player) };
    },
    dispose: () => canvas.remove(),
  };
}

function drawField(pen: CanvasRenderingContext2D, field: Field, { centre, size }: BlobsPicture, pixel: number): void {
  const [left, top] = [Math.max(field.min[0], centre[0] - size[0]), Math.max(field.min[1], centre[1] - size[1])];
  const [right, bottom] = [Math.min(field.max[0], centre[0] + size[0]), Math.min(field.max[1], centre[1] + size[1])];
  pen.fillStyle = "#1a2334";
  pen.fillRect(left, top, right - left, bottom - top);
  pen.fillStyle = "#28344b";
  const step = GRID * Math.ceil((8 * pixel) / GRID);
  for (let x = Math.ceil(left / step) * step; x < right; x += step) pen.fillRect(x, top, pixel, bottom - top);
  for (let y = Math.ceil(top / step) * step; y < bottom; y += step) pen.fillRect(left, y, right - left, pixel);
  pen.fillStyle = "#5a6b8c";
  for (const { min, max, isRound } of field.obstacles) {
    const [width, height] = [max[0] - min[0], max[1] - min[1]];
    if (isRound) disc(pen, "#5a6b8c", [min[0] + width / 2, min[1] + height / 2, width / 2]);
    else pen.fillRect(min[0], min[1], width, height);
  }
}

function drawBodies(pen: CanvasRenderingContext2D, { pellets, lumps, blobs }: BlobsPicture, pixel: number): void {
  for (const [colour, circle] of pellets) disc(pen, css(colour), circle);
  for (const lump of lumps) disc(pen, "#dfe6f2", lump);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3 * pixel });
  for (const { player, circle } of blobs) {
    const [x, y, radius] = circle;
    disc(pen, css(player.colour), circle);
    pen.strokeStyle = "#0008";
    pen.stroke();
    const letters = Math.max(12 * pixel, radius / 3.5);
    // A name that does not fit stands above its blob.
    const line = radius < 40 * pixel ? y - radius - letters : y;
    Object.assign(pen, { font: `600 ${letters}px system-ui, sans-serif`, fillStyle: "#fff" });
    pen.strokeText(player.name, x, line, 12 * letters);
    pen.fillText(player.name, x, line, 12 * letters);
  }
}

function disc(pen: CanvasRenderingContext2D, colour: string, [x, y, radius]: Circle): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}
