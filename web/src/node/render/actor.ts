import type { Warning } from "../../core/error.js";
import type { Character, Clip } from "../../core/model.js";
import type { Take } from "../../core/types.js";
import type { Renderer } from "../../render/renderer.js";
import type { Figure } from "./figure.js";
import type { Member, Settings } from "./settings.js";

/** A clip, and the take that it was read from, if any. */
export interface Motion {
  clip: Clip;
  take?: Take | undefined;
}

/** What is drawn. It is plain data, so that each thread can make its own actor. */
export type ActorData = { character: Character; isMannequin: boolean } | { bodyFolder: string };

export type Playing = Pick<Settings, "cleanup" | "fps" | "exportSmpl"> & Pick<Member, "transform">;

/** A motion made ready for one actor and one rate. It is plain data too. */
export interface PreparedMotion {
  posing: "studio" | "retargeted" | "body";
  frames: number;
  /** Against the actor's own size. */
  scale: number;
  /** The take that is played, where that is not the file itself. */
  takeSha256?: string | undefined;
  warnings: Warning[];
}

/** A character or a body that poses a renderer. */
export interface Actor<Played extends PreparedMotion = PreparedMotion> {
  readonly renderer: Renderer;
  readonly figure: Figure;
  prepare(motion: Motion, playing: Playing): Played;
  /** The same, so many metres further along x and z. */
  shifted(prepared: Played, x: number, z: number): Played;
  /** Poses the renderer, and returns the figure's joints in world metres. */
  show(prepared: Played, frame: number): Float64Array;
  dispose(): void;
}
