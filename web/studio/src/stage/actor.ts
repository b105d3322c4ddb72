import type { Object3D, Vector3 } from "three";

/** One figure on the stage. */
export interface Actor {
  /** Moving this moves the figure aside. */
  readonly object: Object3D;
  /** The character's own top node, or its mesh. */
  readonly root: Object3D;
  /** Draws it through whatever is in front of it. */
  showsThrough?: boolean;
  seek(frame: number): void;
  /** Where to look, in the world. */
  centre(): Vector3;
  dispose(): void;
}

/** Who plays what. The lead is the result or, if there is none, the source. */
export interface Scene {
  lead: Actor;
  source?: Actor | undefined;
  before?: Actor | undefined;
  /** The lead's height, roughly, in the stage's metres. */
  size: number;
  /** From the lead's `centre` up to the middle of its height. */
  rise?: number;
  /** Zero, unless the motion plays as it is and stands elsewhere. */
  floor?: number;
}
