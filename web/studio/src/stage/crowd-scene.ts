import { type Clip, sliceClip } from "marrow-motion";
import { Crowd } from "marrow-motion/three";
import { Color, Matrix4, type Object3D } from "three";

const CROWD_SIZE = 500;
// The members share one copy of the clip, made on the page's own thread.
const MOST_FRAMES = 1200;
const GOLDEN_ANGLE = 2.39996;
const ROOM_IN_HEIGHTS = 0.42;

/** Copies of a character in a disc, each at its own time. Whoever leaves comes back opposite. */
export class CrowdScene {
  readonly radius: number;
  readonly #crowd: Crowd;
  readonly #place = new Matrix4();
  #elapsed: number | undefined;

  /** A long clip is played from around `frame`. */
  constructor(character: Object3D, whole: Clip, frame: number, size: number) {
    const start = Math.max(0, Math.min(frame, whole.frameCount - MOST_FRAMES));
    const clip = sliceClip(whole, start, Math.min(start + MOST_FRAMES, whole.frameCount));
    const seconds = (clip.frameCount - 1) * clip.frameTime;
    this.radius = Math.sqrt(CROWD_SIZE) * size * ROOM_IN_HEIGHTS;
    this.#crowd = new Crowd(character, CROWD_SIZE);
    this.object.position.y = character.position.y;
    this.#crowd.members.forEach((member, i) => {
      const share = (i * Math.SQRT2) % 1;
      member.play(clip, { time: share * seconds, rootMotion: "travel" });
      const [angle, distance] = [i * GOLDEN_ANGLE, this.radius * Math.sqrt(i / CROWD_SIZE)];
      this.#place
        .makeRotationY(i)
        .setPosition(distance * Math.cos(angle), 0, distance * Math.sin(angle));
      this.#crowd.setMatrixAt(i, this.#place);
      this.#crowd.setColorAt(i, new Color().setHSL(i * 0.618, 0.4, 0.66));
    });
  }

  get object(): Object3D {
    return this.#crowd.object;
  }

  advanceTo(elapsed: number): void {
    const crowd = this.#crowd;
    for (let i = 0; i < CROWD_SIZE; i++) {
      const { 12: x, 14: z } = crowd.getMatrixAt(i, this.#place).elements;
      const back = -this.radius / Math.hypot(x, z);
      if (back > -0.98) crowd.setMatrixAt(i, this.#place.setPosition(x * back, 0, z * back));
    }
    crowd.update(elapsed - (this.#elapsed ?? elapsed));
    this.#elapsed = elapsed;
  }

  dispose(): void {
    this.#crowd.dispose();
  }
}
