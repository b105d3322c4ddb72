import type { BodyModel } from "../../body/body-model.js";
import { bodies } from "../../body/native.js";
import type { BodyMotion } from "../../body/types.js";
import type { Camera } from "../../core/camera.js";
import { addressOf } from "../../core/handle.js";
import type { NdArrayInput } from "../../core/raw-array.js";
import { render, type Standing } from "../../render/native.js";

/** The arguments of the `smplx` package, each with its number of joints. */
const POSE_PARTS: Record<string, Record<string, number>> = {
  smpl: { body_pose: 23 },
  smplh: { body_pose: 21, left_hand_pose: 15, right_hand_pose: 15 },
  smplx: {
    body_pose: 21,
    jaw_pose: 1,
    leye_pose: 1,
    reye_pose: 1,
    left_hand_pose: 15,
    right_hand_pose: 15,
  },
};

/** What makes the drawn body in the space of each frame's camera, which has OpenCV's axes. */
export function smplParameters(
  body: BodyModel,
  motion: BodyMotion,
  standing: Standing,
  first: number,
  cameras: Camera[],
): Record<string, NdArrayInput> {
  const address = addressOf(body);
  const turns = body.parents.length * 4;
  const [vertices, joints] = [body.vertexCount, body.parents.length].map(
    (count) => new Float32Array(count * 3),
  );
  const poses: Float64Array[] = [];
  const shapes: Float32Array[] = [];
  cameras.forEach((camera, index) => {
    const frame = first + index;
    body.pose(motion, frame, vertices, joints);
    render.api.standPoints(joints, standing);
    const rotations = motion.rotations.subarray(frame * turns, (frame + 1) * turns);
    const rest = bodies.api.restPelvis(address);
    poses.push(
      render.api.smplInCamera(
        rotations,
        joints.subarray(0, 3),
        rest,
        standing,
        camera.worldToCameraCv.flat(),
      ),
    );
    shapes.push(bodies.api.bodyViews(address).coefficients.slice());
  });
  const columns = (
    rows: (Float32Array | Float64Array)[],
    start: number,
    width: number,
  ): NdArrayInput => ({
    data: new Float32Array(rows.length * width).map(
      (_, at) => rows[Math.floor(at / width)][start + (at % width)],
    ),
    shape: [rows.length, width],
  });
  const members: Record<string, NdArrayInput> = {};
  let column = 0;
  for (const [name, count] of Object.entries({
    global_orient: 1,
    ...POSE_PARTS[body.family],
    transl: 1,
  })) {
    members[name] = columns(poses, column, count * 3);
    column += count * 3;
  }
  const { betaCount, expressionCount, family } = body;
  const { restVertices } = motion;
  return {
    ...members,
    betas: { data: shapes[0].slice(0, betaCount) },
    ...(expressionCount > 0 && { expression: columns(shapes, betaCount, expressionCount) }),
    ...(restVertices && {
      v_template: { data: restVertices, shape: [restVertices.length / 3, 3] },
    }),
    scale: { data: Float64Array.of(standing.scale), shape: [] },
    model_type: { data: [family], shape: [] },
    gender: { data: [body.restShape().gender ?? "neutral"], shape: [] },
  };
}
