import { toRawCharacter } from "./checked.js";
import * as check from "./checks.js";
import type { Warning } from "./error.js";
import { type PlaybackOptions, writePlayback } from "./frame-input.js";
import { addressOf, Handle } from "./handle.js";
import type { Character } from "./model.js";
import { core } from "./native.js";
import { SkinPort } from "./skin-port.js";
import type { Take } from "./types.js";

const DEFAULT_PLAYBACK: PlaybackOptions = {};

/** A character prepared for playing takes as CozyClay does. It keeps its own copy of the data. */
export class Rig extends Handle {
  readonly boneNames: readonly string[];
  readonly vertexCount: number;
  readonly warnings: Warning[];
  readonly #port: SkinPort;

  constructor(character: Character) {
    const raw = toRawCharacter(character);
    super(core.api, core.api.createRig(raw));
    this.boneNames = [...raw.boneNames];
    this.vertexCount = raw.mesh.positions.length / 3;
    this.warnings = core.api.rigWarnings(addressOf(this));
    this.#port = new SkinPort(core.api, raw.mesh);
  }

  /** Each bone's world matrix in one frame of a take: column-major 4×4, in metres. */
  pose(
    take: Take,
    frame: number,
    options: PlaybackOptions = DEFAULT_PLAYBACK,
    out?: Float32Array,
  ): Float32Array {
    const address = addressOf(this);
    writePlayback(take, frame, options);
    core.api.poseRig(address);
    const bones = this.#port.matrices(address);
    const result = check.output(out, bones.length, bones);
    result.set(bones);
    return result;
  }

  /** Every vertex in world metres, for bones as `pose` gives them. */
  skin(bones: ArrayLike<number>, out?: Float32Array, normalsOut?: Float32Array): Float32Array {
    return this.#port.skin(addressOf(this), bones, out, normalsOut);
  }
}

export function rigAddress(rig: Rig): number {
  return rig instanceof Rig ? addressOf(rig) : check.refuse("rig", "a Rig", rig);
}
