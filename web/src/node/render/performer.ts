import { init as initBodies } from "../../body/native.js";
import type { BoneMap } from "../../core/bone-map.js";
import type { Character } from "../../core/character.js";
import type { Warning } from "../../core/error.js";
import type { SceneBox } from "../../core/types.js";
import { init } from "../../render/native.js";
import type { Renderer } from "../../render/renderer.js";
import type { Motion } from "../../tools/motion.js";
import { BodyPerformer } from "./body-performer.js";
import { type Figure, figureOf } from "./figure.js";
import { RetargetedPerformer } from "./retargeted-performer.js";
import type { Settings } from "./settings.js";
import { StudioPerformer } from "./studio-performer.js";

/** Who performs, and where. It is plain data, so that each thread can make its own performer. */
export type Cast = { sceneBox: SceneBox | undefined } & (
  { character: Character; boneMap?: BoneMap | undefined } | { bodyFolder: string }
);

/** A motion made ready for one performer and one rate. It is plain data too. */
export interface Act {
  frames: number;
  /** Against the performer's own size. */
  scale: number;
  /** For the lengths of the performer's figure. */
  metresPerUnit: number;
  /** The take that is played, where that is not the file itself. */
  takeSha256?: string | undefined;
  warnings: Warning[];
}

export interface Performer<Played extends Act = Act> {
  readonly posing: "studio" | "retargeted" | "body";
  readonly renderer: Renderer;
  readonly figure: Figure;
  rehearse(motion: Motion, settings: Settings): Played;
  /** Poses the renderer, and returns the figure's joints in world metres. */
  show(act: Played, frame: number): Float64Array;
  dispose(): void;
}

export async function createPerformer(cast: Cast): Promise<Performer> {
  await init();
  if ("bodyFolder" in cast) {
    await initBodies();
    return new BodyPerformer(cast.bodyFolder, { sceneBox: cast.sceneBox });
  }
  const { character, boneMap, sceneBox } = cast;
  const figure = figureOf(character, boneMap);
  // A rig archive brings the Studio's own tables.
  const Kind = character.posing || figure.suitsStudio ? StudioPerformer : RetargetedPerformer;
  return new Kind(character, figure, { sceneBox, boneMap });
}
