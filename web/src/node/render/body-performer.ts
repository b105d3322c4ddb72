import { playsAsItIs } from "../../body/binding.js";
import type { BodyModel } from "../../body/body-model.js";
import type { BodyMotion } from "../../body/types.js";
import { analyseClip, type SourceOptions } from "../../core/analysis.js";
import { retimeClip } from "../../core/clip.js";
import { render, type Standing } from "../../render/native.js";
import { Renderer, type RendererOptions } from "../../render/renderer.js";
import { type Motion, withHints } from "../../tools/motion.js";
import { bodyModelAt, readBodyFolder } from "../body-folder.js";
import { type Figure, figureOf } from "./figure.js";
import type { Act, Performer } from "./performer.js";
import type { Settings } from "./settings.js";
import { standingOf } from "./standing.js";

interface BodyAct extends Act {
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

function floorOf(motion: Motion, source: SourceOptions): number {
  const { floorHeight } = analyseClip(motion.clip, withHints(motion, source));
  return source.floorHeight ?? (floorHeight < -SAME_FLOOR_METRES ? floorHeight : 0);
}

function nearestExpressions(
  motion: BodyMotion,
  frames: number,
  frameTime: number,
): Float64Array | undefined {
  const { expressions, frameCount } = motion;
  if (!expressions) return;
  const width = expressions.length / frameCount;
  const result = new Float64Array(frames * width);
  for (let frame = 0; frame < frames; frame++) {
    const from = Math.min(Math.round((frame * frameTime) / motion.frameTime), frameCount - 1);
    result.set(expressions.subarray(from * width, (from + 1) * width), frame * width);
  }
  return result;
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
  const { frameCount, frameTime, rotations, translations } = retimeClip(
    { ...skeleton, ...motion },
    fps,
  );
  const expressions = nearestExpressions(motion, frameCount, frameTime);
  return { ...motion, frameCount, frameTime, rotations, translations, expressions };
}

/** A body model. Of several in the folder, each motion gets the one of its own family and gender. */
export class BodyPerformer implements Performer<BodyAct> {
  readonly posing = "body";
  #loaded: Loaded | undefined;

  constructor(
    private readonly folder: string,
    private readonly options: RendererOptions,
  ) {}

  get renderer(): Renderer {
    return (this.#loaded as Loaded).renderer;
  }

  get figure(): Figure {
    return (this.#loaded as Loaded).figure;
  }

  rehearse(read: Motion, { source, fps, transform }: Settings): BodyAct {
    const { path, body, vertices, joints } = this.#use(bodyModelAt(this.folder, read));
    const motion = retimed(body.bind(read, source), body, fps);
    body.pose(motion, 0, vertices, joints);
    const floor = playsAsItIs(read, body.family) ? floorOf(read, source) : 0;
    const standing = standingOf(transform, {
      scale: 1,
      yawDeg: 0,
      anchor: [joints[0], floor, joints[2]],
    });
    const { scale } = standing;
    const { frameCount: frames, warnings } = motion;
    return { modelPath: path, motion, standing, frames, scale, metresPerUnit: scale, warnings };
  }

  show({ modelPath, motion, standing }: BodyAct, frame: number): Float64Array {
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
    const figure = figureOf(body.target(), undefined);
    const unturned = new Float32Array(body.parents.length * 9).map((_, at) =>
      Number((at % 9) % 4 === 0),
    );
    const vertices = body.pose(body.bindRotations(unturned, [0, 0, 0]), 0);
    const parts = Uint8Array.from(body.heaviestJoints, (joint) => figure.boneParts[joint]);
    const renderer = new Renderer({ positions: vertices, faces: body.faces, parts }, this.options);
    const joints = new Float32Array(body.parents.length * 3);
    return (this.#loaded = { path, body, figure, renderer, vertices, joints });
  }
}
