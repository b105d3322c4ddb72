// Any humanoid clip as SMPL-X parameters, with the members of an AMASS file.
import type { BodyModel } from "../body/body-model.js";
import { analyseClip } from "../core/analysis.js";
import { checkedClip } from "../core/checked.js";
import * as check from "../core/checks.js";
import { MarrowError } from "../core/error.js";
import type { BodyParameters, Clip } from "../core/model.js";
import { writeNpz } from "../core/numpy.js";
import type { NdArrayInput } from "../core/raw-array.js";
import { retarget } from "../core/retarget.js";
import { bonesOf } from "../core/scene.js";
import { markedArchive } from "../core/signature.js";
import { init, tools } from "../tools/native.js";
import { describeClip, type FittedClip } from "./fit-clip.js";
import type { Saved, SaveOptions } from "./types.js";

const AMASS_BETAS = 16;
const POSE_WIDTH = 165;
/** The columns of `poses` that the archive also stores apart. */
const PARTS = {
  root_orient: [0, 3],
  pose_body: [3, 66],
  pose_jaw: [66, 69],
  pose_eye: [69, 75],
  pose_hand: [75, POSE_WIDTH],
};

interface OnBody extends Pick<BodyParameters, "betas" | "expressions"> {
  gender?: BodyParameters["gender"] | undefined;
  fitted: Omit<FittedClip, "bones">;
  /** Where the body's pelvis is at rest. */
  pelvis: ArrayLike<number>;
}

/** SMPL-X parameters that were read, and not corrected since, go back as they came. */
function isOwnPerformance({ body, space }: Clip): boolean {
  const { units, upAxis, facing, floorHeight } = space ?? {};
  return (
    Boolean(body?.skeleton?.startsWith("smplx") && body.betas && !body.fromKimodo) &&
    units === 1 &&
    upAxis === "+Y" &&
    (facing ?? floorHeight) === undefined
  );
}

function onModel(clip: Clip, body: BodyModel, { cleanup }: SaveOptions): OnBody {
  if (typeof body?.restShape !== "function") check.refuse("body", "a BodyModel", body);
  if (body.family !== "smplx")
    throw new MarrowError("bad-body", `AMASS files are SMPL-X's, and this body is ${body.family}.`);
  return { ...body.restShape(), fitted: retarget(clip, body.target(), { cleanup }) };
}

function onBody(clip: Clip, options: SaveOptions): OnBody {
  const { body, cleanup } = options;
  if (body !== undefined) return onModel(clip, body, options);
  const { skeleton, meanPelvis, readPelvis } = tools.api.smplxBodies();
  if (isOwnPerformance(clip) && (cleanup ?? "none") === "none") {
    const fitted = { clip, source: analyseClip(clip), warnings: [] };
    return { ...clip.body, fitted, pelvis: readPelvis };
  }
  const target = { ...bonesOf(skeleton), rootScale: 1, soleHeight: 0 };
  return { fitted: retarget(clip, target, { cleanup }), pelvis: meanPelvis };
}

export async function saveAmass(clip: Clip, options: SaveOptions): Promise<Saved> {
  await init();
  const {
    fitted,
    pelvis,
    betas: own = [],
    gender = "neutral",
    expressions,
  } = onBody(clip, options);
  const { frameCount: frames, frameTime } = fitted.clip;
  const { poses, trans } = tools.api.amassParameters(checkedClip(fitted.clip), pelvis);
  const rows = (data: Float64Array): NdArrayInput => ({
    data,
    shape: [frames, data.length / frames],
  });
  const scalar = (value: number): NdArrayInput => ({ data: Float64Array.of(value), shape: [] });
  const columns = ([first, end]: number[]): Float64Array =>
    poses.filter((_, i) => i % POSE_WIDTH >= first && i % POSE_WIDTH < end);
  const betas = new Float64Array(Math.max(AMASS_BETAS, own.length));
  betas.set(own);
  const archive = writeNpz({
    gender: { data: [gender], shape: [] },
    surface_model_type: { data: ["smplx"], shape: [] },
    mocap_frame_rate: scalar(Number((1 / frameTime).toPrecision(5))),
    mocap_time_length: scalar(frames * frameTime),
    trans: rows(trans),
    poses: rows(poses),
    betas: { data: betas },
    num_betas: { data: BigInt64Array.of(BigInt(betas.length)), shape: [] },
    ...Object.fromEntries(Object.entries(PARTS).map(([name, part]) => [name, rows(columns(part))])),
    ...(expressions && expressions.length % frames === 0 && { expression: rows(expressions) }),
  });
  return {
    bytes: markedArchive(archive, "AMASS file"),
    clips: [describeClip(clip, fitted)],
    warnings: fitted.warnings,
  };
}
