import type { Outcome } from "./model.js";

// After a longer gap, as in a hidden tab, play goes on from where it was.
const LONGEST_STEP_SECONDS = 0.5;

/** The playhead, in frames. */
export class Clock {
  frameCount = 1;
  frameTime = 1 / 30;
  /** It plays from the one to the other. */
  first = 0;
  last = 0;
  /** Between frames while playing. */
  position = 0;
  /** Seconds played or scrubbed in all. It does not jump back at a loop. */
  elapsed = 0;
  speed = 1;
  loops = true;
  #playing = false;
  #lastTick: number | undefined;

  constructor(private readonly onChange: () => void) {}

  get frame(): number {
    return Math.round(this.position);
  }

  get playing(): boolean {
    return this.#playing;
  }

  set playing(playing: boolean) {
    this.#playing = playing;
    this.#lastTick = undefined;
    this.seek(playing && this.frame === this.last ? this.first : this.frame);
  }

  setLength({ frameCount, frameTime, played: [first, end] }: Outcome): void {
    Object.assign(this, { frameCount, frameTime, first, last: end - 1 });
    this.seek(this.position);
  }

  seek(frame: number): void {
    const position = Math.max(this.first, Math.min(frame, this.last));
    this.elapsed += (position - this.position) * this.frameTime;
    this.position = position;
    this.onChange();
  }

  step(frames: number): void {
    this.playing = false;
    this.seek(this.frame + frames);
  }

  tick(milliseconds: number): void {
    if (!this.#playing) return;
    const gap = (milliseconds - (this.#lastTick ?? milliseconds)) / 1000;
    const seconds = Math.min(gap, LONGEST_STEP_SECONDS) * this.speed;
    const next = this.position + seconds / this.frameTime;
    const { first, last } = this;
    this.#lastTick = milliseconds;
    this.elapsed += seconds;
    this.position =
      this.loops && last > first ? first + ((next - first) % (last - first)) : Math.min(next, last);
    if (this.position === last) this.#playing = false;
    this.onChange();
  }
}
