import {
  convertRotations,
  fitCameraToPoints,
  MarrowError,
  projectPoints,
} from "../../core/index.js";
import { FlyOverlay, type FlyPack, type KeypointFit, type Recording } from "../../ik/fly/index.js";
import * as render from "../../render/index.js";
import type { OverlayOptions } from "./options.js";

const SIZE = { width: 1200, height: 900 };
const WHITE = [255, 255, 255];

/**
 * From the recording's frame to the body's own, with the rasteriser's axes: a model's forward, left
 * and up are its z, x and y. So the view and the light do not depend on how the rig was set up.
 */
function toStage(fit: KeypointFit, frame: number): (points: number[]) => number[] {
  const origin = fit.rootPositions.subarray(frame * 3, frame * 3 + 3);
  if (Number.isNaN(origin[0])) {
    throw new MarrowError(
      "nothing-to-draw",
      `frame ${frame} shows no point. Choose another --frame.`,
    );
  }
  const turn = fit.rootRotations.subarray(frame * 4, frame * 4 + 4);
  const rows = convertRotations(turn, "quaternion", "matrix");
  return (points) =>
    points.map((_, i) => {
      const [point, axis] = [i - (i % 3), (i + 1) % 3];
      const along = (sum: number, at: number, r: number): number =>
        sum + rows[r * 3 + axis] * (points[point + r] - at);
      return origin.reduce(along, 0) / fit.bodyScale;
    });
}

/** One frame's keypoints, in the order of the fit's points. */
function seenPoints(
  { points, pointNames, frameCount }: Recording,
  fit: KeypointFit,
  frame: number,
): number[] {
  const first = frame * (points.length / frameCount);
  return fit.pointNames.flatMap((name, i) => {
    const column = pointNames?.indexOf(name) ?? i;
    return [0, 1, 2].map((axis) => (column < 0 ? NaN : points[first + column * 3 + axis]));
  });
}

/** The posed mesh, with the keypoints over it in the skeleton's colours, as a PNG. */
export async function fitPicture(
  pack: FlyPack,
  recording: Recording,
  fit: KeypointFit,
  { frame = 0, hide = [], azimuthDeg = 60, elevationDeg = 20 }: OverlayOptions,
): Promise<Uint8Array> {
  await render.init();
  const staged = toStage(fit, frame);
  const rowOf = (table: Float64Array): number[] => {
    const width = table.length / fit.frameCount;
    return [...table.subarray(frame * width, (frame + 1) * width)];
  };
  const pose = {
    ...fit,
    modelPoints: Float64Array.from(staged(rowOf(fit.modelPoints))),
    angles: Float64Array.from(rowOf(fit.angles)),
    bodyScale: 1,
    rootPositions: new Float64Array(3),
    rootRotations: Float64Array.of(-0.5, -0.5, -0.5, 0.5),
  };
  const overlay = new FlyOverlay(pack, { hide });
  const normals = new Float32Array(overlay.vertexCount * 3);
  const positions = overlay.pose(pose, 0, undefined, normals);
  const { faces, colours } = overlay;
  if (faces.length === 0)
    throw new MarrowError("nothing-to-draw", "every part of the mesh is hidden.");
  const [left, , , right] = overlay.bounds;
  const minDepth = (right - left) / 10 || 1;
  const camera = fitCameraToPoints(positions, {
    ...SIZE,
    azimuthDeg,
    elevationDeg,
    fMm: 70,
    minDepth,
  });
  const setting = { floor: false, background: [255, 255, 255], near: minDepth / 2 } as const;
  const renderer = new render.Renderer({ positions, normals, faces, colours }, setting);
  const image = renderer.draw(camera);

  const pixels = projectPoints(staged(seenPoints(recording, fit, frame)), camera);
  const dots = pack.skeleton.colours.map((hex) => [...Buffer.from(hex.slice(1), "hex")]);
  for (const [from, to] of pack.skeleton.edges) {
    const ends = [from, to].flatMap((point) => [...pixels.subarray(point * 3, point * 3 + 3)]);
    render.drawPoints(image, ends, { parents: [-1, 0] });
  }
  render.drawPoints(image, pixels, { colours: WHITE, radius: 7 });
  render.drawPoints(image, pixels, { colours: dots.flat(), radius: 5 });
  renderer.dispose();
  overlay.dispose();
  return render.encodePng(image);
}
