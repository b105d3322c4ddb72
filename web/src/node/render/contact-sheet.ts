import { type Camera, projectPoints } from "../../core/camera.js";
import { drawPoints, type Image } from "../../render/images.js";
import { render } from "../../render/native.js";
import { lookThrough, type RenderCamera, type Renderer } from "../../render/renderer.js";
import { cameraAt, type CameraTrack } from "./camera-track.js";
import type { Cast } from "./cast.js";

const [COLUMNS, ROWS] = [6, 2];
const [TILE_WIDTH, TILE_HEIGHT, GAP] = [240, 340, 4];
const ROOM_AROUND_BODY = 1.15;
const [LEFT, RIGHT, MIDDLE] = [
  [230, 57, 70],
  [29, 120, 230],
  [255, 255, 255],
];

/** Evenly spread, from the first frame to the last. */
function sheetFrames(frames: number): number[] {
  const count = Math.min(frames, COLUMNS * ROWS);
  return Array.from({ length: count }, (_, i) => Math.round((i * (frames - 1)) / (count - 1 || 1)));
}

/** The same camera, cropped and enlarged to the mask and the joints. */
function closeUp(renderer: Renderer, camera: Camera, joints: Float64Array[]): RenderCamera {
  const projected = joints.flatMap((own, index) => {
    const [left, top, right, bottom] = render.api.partBoxes(
      lookThrough(renderer, camera),
      index,
      0,
    );
    return [
      ...projectPoints(own, camera),
      ...(right > left ? [left, top, 1, right, bottom, 1] : []),
    ];
  });
  const [u, v] = [camera.width, camera.height].map((side, axis) => {
    const values = projected.filter((_, i) => i % 3 === axis && projected[i - axis + 2] > 0);
    const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, side];
    return { middle: (low + high) / 2, size: Math.max(1, high - low) * ROOM_AROUND_BODY };
  });
  const zoom = Math.min(TILE_WIDTH / u.size, TILE_HEIGHT / v.size);
  return {
    ...camera,
    width: TILE_WIDTH,
    height: TILE_HEIGHT,
    fx: camera.fx * zoom,
    fy: camera.fy * zoom,
    cx: (camera.cx - u.middle) * zoom + TILE_WIDTH / 2,
    cy: (camera.cy - v.middle) * zoom + TILE_HEIGHT / 2,
  };
}

/** Close-ups of a few frames with their joints: left in red, right in blue. */
export function contactSheet(cast: Cast, track: CameraTrack, picture: "skin" | "textured"): Image {
  const styles = cast.actors.map(({ figure: { joints } }) => ({
    parents: joints.map(({ parent }) => parent),
    colours: joints.flatMap(({ name }) => {
      if (name.startsWith("Left")) return LEFT;
      return name.startsWith("Right") ? RIGHT : MIDDLE;
    }),
    radius: 2.5,
  }));
  const frames = sheetFrames(cast.frames);
  const width = Math.min(COLUMNS, frames.length) * (TILE_WIDTH + GAP) - GAP;
  const height = Math.ceil(frames.length / COLUMNS) * (TILE_HEIGHT + GAP) - GAP;
  const data = new Uint8Array(width * height * 3).fill(255);
  for (const [index, frame] of frames.entries()) {
    const positions = cast.show(frame);
    const view = closeUp(cast.renderer, cameraAt(track, frame), positions);
    const tile = cast.renderer.draw(view, picture);
    positions.forEach((own, who) => drawPoints(tile, projectPoints(own, view), styles[who]));
    const left = (index % COLUMNS) * (TILE_WIDTH + GAP);
    const top = Math.floor(index / COLUMNS) * (TILE_HEIGHT + GAP);
    for (let y = 0; y < TILE_HEIGHT; y++) {
      const row = tile.data.subarray(y * TILE_WIDTH * 3, (y + 1) * TILE_WIDTH * 3);
      data.set(row, ((top + y) * width + left) * 3);
    }
  }
  return { width, height, channels: 3, data };
}
