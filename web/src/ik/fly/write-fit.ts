import * as check from "../../core/checks.js";
import { writeNpz } from "../../core/numpy.js";
import { known } from "../../core/options.js";
import type { NdArrayInput } from "../../core/raw-array.js";
import { markedArchive } from "../../core/signature.js";
import type { KeypointFit } from "./types.js";

const scalar = (value: number, name: string): NdArrayInput => ({
  data: Float64Array.from(check.numbers([value], name, 1)),
  shape: [],
});

/** The npz that `marrow fit` writes. */
export function writeFit(fit: KeypointFit, options: { fps?: number | undefined } = {}): Uint8Array {
  const { frameCount: frames, angleNames, pointNames, converged } = check.object(fit, "fit");
  const { fps } = known(options, { fps: 1 });
  const [angles, points] = [angleNames?.length, pointNames?.length];
  const scales = Object.entries(check.object(fit.chainScales, "fit.chainScales"));
  const shifts = new Map(Object.entries(check.object(fit.chainOffsets, "fit.chainOffsets")));
  const shiftOf = (chain: string): number[] =>
    Array.from(check.numbers(shifts.get(chain) ?? [0, 0, 0], "each of fit.chainOffsets", 3));
  const sizes = check.numbers(
    scales.map(([, size]) => size),
    "fit.chainScales",
    scales.length,
  );
  const archive = writeNpz({
    angles: { data: fit.angles, shape: [frames, angles] },
    angle_names: { data: angleNames },
    model_pts3d: { data: fit.modelPoints, shape: [frames, points, 3] },
    point_names: { data: pointNames },
    distances: { data: fit.distances, shape: [frames, points] },
    residual: scalar(fit.residual, "fit.residual"),
    ...(converged?.length > 0 && { converged: { data: converged, dtype: "bool" } }),
    root_positions: { data: fit.rootPositions, shape: [frames, 3] },
    root_rotations: { data: fit.rootRotations, shape: [frames, 4] },
    body_scale: scalar(fit.bodyScale, "fit.bodyScale"),
    chain_names: { data: scales.map(([chain]) => chain) },
    chain_scales: { data: Float64Array.from(sizes) },
    chain_offsets: {
      data: Float64Array.from(scales.flatMap(([chain]) => shiftOf(chain))),
      shape: [scales.length, 3],
    },
    ...(fps !== undefined && { fps: scalar(check.positive(fps, "fps"), "fps") }),
  });
  return markedArchive(archive, "fit");
}
