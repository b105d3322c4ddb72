import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";

import { MarrowError } from "../../core/error.js";

export interface VideoFormat {
  width: number;
  height: number;
  fps: number;
  crf: number;
}

const COLOUR_TAGS = ["-colorspace", "-color_primaries", "-color_trc"];
const KEPT_MESSAGE_LENGTH = 2000;

// Far more than a busy core takes to list the encoders, or to code all the frames that x264 holds.
const [ANSWER_SECONDS, STALL_SECONDS, STALL_SECONDS_PER_MEGAPIXEL] = [30, 30, 60];

/** Why no video can be made, if none can. */
export async function ffmpegFault(signal?: AbortSignal): Promise<string | undefined> {
  const ffmpeg = spawn("ffmpeg", ["-hide_banner", "-encoders"], {
    stdio: ["ignore", "pipe", "ignore"],
    signal,
    killSignal: "SIGKILL",
  });
  try {
    const deadline = AbortSignal.timeout(ANSWER_SECONDS * 1000);
    const [encoders] = await Promise.all([
      text(ffmpeg.stdout),
      once(ffmpeg, "exit", { signal: deadline }),
    ]);
    return encoders.includes("libx264") ? undefined : "this ffmpeg was built without libx264";
  } catch {
    signal?.throwIfAborted();
    return ffmpeg.pid
      ? `ffmpeg did not answer in ${ANSWER_SECONDS} s`
      : "ffmpeg was not found on PATH";
  } finally {
    ffmpeg.kill("SIGKILL");
    ffmpeg.stdout.destroy();
  }
}

/** An ffmpeg process that turns RGB frames into an H.264 file. */
export class Video {
  readonly #ffmpeg: ChildProcessByStdio<Writable, null, Readable>;
  /** What went wrong, once it has ended. */
  readonly #ended: Promise<string>;
  readonly #stallSeconds: number;
  #said = "";

  constructor(path: string, format: VideoFormat, filter: string | null, signal?: AbortSignal) {
    const { width, height, fps, crf } = format;
    const megapixels = (width * height) / 1e6;
    this.#stallSeconds = Math.ceil(STALL_SECONDS + STALL_SECONDS_PER_MEGAPIXEL * megapixels);
    const args = [
      ...["-hide_banner", "-loglevel", "error", "-xerror", "-y"],
      ...["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", `${width}x${height}`],
      ...["-framerate", String(fps), "-i", "pipe:0"],
      ...(filter ? ["-vf", filter] : []),
      ...["-c:v", "libx264", "-preset", "slow", "-crf", String(crf), "-pix_fmt", "yuv420p"],
      ...COLOUR_TAGS.flatMap((tag) => [tag, "smpte170m"]),
      ...["-color_range", "tv", "-movflags", "+faststart", "-f", "mp4", `file:${path}`],
    ];
    const ffmpeg = (this.#ffmpeg = spawn("ffmpeg", args, { stdio: ["pipe", "ignore", "pipe"] }));
    const note = (said: unknown): unknown =>
      (this.#said = (this.#said + String(said)).slice(0, KEPT_MESSAGE_LENGTH));
    ffmpeg.on("error", note);
    ffmpeg.stderr.on("data", note);
    ffmpeg.stdin.on("error", () => {}); // write() hears of it
    const kill = (): void => this.#kill();
    signal?.addEventListener("abort", kill);
    this.#ended = new Promise((resolve) => {
      ffmpeg.on("close", (code, ending) => {
        signal?.removeEventListener("abort", kill);
        resolve(code === 0 ? "" : this.#said.trim() || `it ended with ${ending ?? code}`);
      });
    });
  }

  /** Resolves once ffmpeg has taken the frame, so frames never pile up. */
  write(frame: Uint8Array): Promise<void> {
    return this.#watching(async () => {
      const failure = await new Promise((resolve) => this.#ffmpeg.stdin.write(frame, resolve));
      if (failure) await this.#check("it stopped reading frames");
    });
  }

  finish(): Promise<void> {
    this.#ffmpeg.stdin.end();
    return this.#watching(() => this.#check(""));
  }

  async abandon(): Promise<void> {
    this.#kill();
    await this.#ended;
  }

  /** The pipes are closed too, since a wrapper script's child would hold them open. */
  #kill(): void {
    this.#ffmpeg.kill("SIGKILL");
    this.#ffmpeg.stdin.destroy();
    this.#ffmpeg.stderr.destroy();
  }

  /** Counts ticks rather than time, so that a suspended run does not look hung. */
  async #watching(wait: () => Promise<void>): Promise<void> {
    let seconds = 0;
    const timer = setInterval(() => {
      if (++seconds < this.#stallSeconds) return;
      this.#said = `it made no progress for ${seconds} s, and was stopped`;
      this.#kill();
    }, 1000);
    await wait().finally(() => clearInterval(timer));
  }

  async #check(knownFault: string): Promise<void> {
    const fault = (await this.#ended) || knownFault;
    if (fault) throw new MarrowError("ffmpeg-failed", `ffmpeg could not write the video: ${fault}`);
  }
}
