import { playsAsItIs } from "../../body/binding.js";
import type { BodyModel } from "../../body/body-model.js";
import type { BodyMotion } from "../../body/types.js";
import { analyseClip } from "../../core/analysis.js";
import type { Camera } from "../../core/camera.js";
import { retimeClip } from "../../core/clip.js";
import { MarrowError } from "../../core/error.js";
import type { Clip } from "../../core/model.js";
import type { NdArrayInput } from "../../core/raw-array.js";
import { render, type Standing } from "../../render/native.js";
import { Renderer } from "../../render/renderer.js";
import { bodyModelAt, readBodyFolder } from "../body-folder.js";
import type { Actor, Motion, Playing, PreparedMotion } from "./actor.js";
import { type Figure, figureOf } from "./figure.js";
import { smplParameters } from "./smpl-parameters.js";
import { standingOf } from "./standing.js";

interface PreparedBody extends PreparedMotion {
  modelPath: string;
  motion: BodyMotion;
  standing: Standing;
}

interface Loaded {
  path: string;
  body: BodyModel;
  figure: Figure;
  renderer: Renderer;
  vertices: Float32Array;
  joints: Float32Array;
}

// Nearer than this, a file's zero is its floor. Some put the pelvis there instead.
const SAME_FLOOR_METRES = 0.25;

function floorOf(clip: Clip): number {
  const { floorHeight } = analyseClip(clip);
  return clip.space?.floorHeight ?? (floorHeight < -SAME_FLOOR_METRES ? floorHeight : 0);
}

/** Resamples it as a clip of the body's skeleton. */
function retimed(motion: BodyMotion, { jointNames, parents }: BodyModel, fps: number): BodyMotion {
  const tracks = motion.translations.length / motion.frameCount / 3;
  const skeleton = {
    jointNames,
    parents,
    offsets: new Float64Array(parents.length * 3),
    endSiteParents: new Int32Array(),
    endSiteOffsets: new Float64Array(),
    translatedJoints: new Int32Array(tracks).map((_, joint) => joint),
  };
  const clip = {
    ...skeleton,
    ...motion,
    body: motion.expressions && { expressions: motion.expressions },
  };
  const { frameCount, frameTime, rotations, translations, body } = retimeClip(clip, fps);
  return {
    ...motion,
    frameCount,
    frameTime,
    rotations,
    translations,
    expressions: body?.expressions,
  };
}

/** A body model. Of several in the folder, each motion gets the one of its own family and gender. */
export class BodyActor implements Actor<PreparedBody> {
  #loaded: Loaded | undefined;

  constructor(private readonly folder: string) {}

  get renderer(): Renderer {
    return (this.#loaded as Loaded).renderer;
  }

  get figure(): Figure {
    return (this.#loaded as Loaded).figure;
  }

  prepare({ clip }: Motion, { cleanup, fps, transform, exportSmpl }: Playing): PreparedBody {
    const { path, body, vertices, joints } = this.#use(bodyModelAt(this.folder, clip.body));
    if (exportSmpl && body.family === "soma")
      throw new MarrowError("bad-body", "SOMA has no SMPL parameters. Use SMPL, SMPL-H or SMPL-X.");
    const motion = retimed(body.bind(clip, { cleanup }), body, fps);
    // No parameters give Kimodo's joints.
    if (exportSmpl) motion.restJoints = "model";
    body.pose(motion, 0, vertices, joints);
    const floor = playsAsItIs(clip.body ?? {}, body.family) ? floorOf(clip) : 0;
    const standing = standingOf(transform, 1, [joints[0], floor, joints[2]]);
    const { scale } = standing;
    const { frameCount: frames, warnings } = motion;
    return { posing: "body", modelPath: path, motion, standing, frames, scale, warnings };
  }

  shifted(prepared: PreparedBody, x: number, z: number): PreparedBody {
    const { offsetX, offsetZ } = prepared.standing;
    return {
      ...prepared,
      standing: { ...prepared.standing, offsetX: offsetX + x, offsetZ: offsetZ + z },
    };
  }

  /** The members of smpl.npz, for frames from `first`, each through its own camera. */
  parameters(
    { modelPath, motion, standing }: PreparedBody,
    first: number,
    cameras: Camera[],
  ): Record<string, NdArrayInput> {
    return smplParameters(this.#use(modelPath).body, motion, standing, first, cameras);
  }

  show({ modelPath, motion, standing }: PreparedBody, frame: number): Float64Array {
    const { body, figure, renderer, vertices, joints } = this.#use(modelPath);
    body.pose(motion, frame, vertices, joints);
    for (const points of [vertices, joints]) render.api.standPoints(points, standing);
    renderer.setPositions(vertices);
    return Float64Array.from(
      figure.joints.flatMap(({ index }) => [...joints.subarray(index * 3, index * 3 + 3)]),
    );
  }

  dispose(): void {
    this.#loaded?.body.dispose();
    this.#loaded?.renderer.dispose();
    this.#loaded = undefined;
  }

  #use(path: string): Loaded {
    if (this.#loaded?.path === path) return this.#loaded;
    this.dispose();
    const body = readBodyFolder(path);
    const figure = figureOf(body.target());
    const unturned = new Float32Array(body.parents.length * 9).map((_, at) =>
      Number((at % 9) % 4 === 0),
    );
    const vertices = body.pose(body.bindRotations(unturned, [0, 0, 0]), 0);
    const parts = Uint8Array.from(body.heaviestJoints, (joint) => figure.boneParts[joint]);
    const renderer = new Renderer({ positions: vertices, faces: body.faces, parts });
    const joints = new Float32Array(body.parents.length * 3);
    return (this.#loaded = { path, body, figure, renderer, vertices, joints });
  }
}
