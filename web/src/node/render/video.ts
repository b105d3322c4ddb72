import { type ChildProcessByStdio, spawn, spawnSync } from "node:child_process";
import type { Readable, Writable } from "node:stream";

import { MarrowError } from "../../core/error.js";

export interface VideoFormat {
  width: number;
  height: number;
  fps: number;
  crf: number;
}

const COLOUR_TAGS = ["-colorspace", "-color_primaries", "-color_trc"];
const KEPT_MESSAGE_LENGTH = 2000;

/** Why no video can be made, if none can. */
export function ffmpegFault(): string | undefined {
  const { error, stdout } = spawnSync("ffmpeg", ["-hide_banner", "-encoders"], {
    encoding: "utf8",
  });
  if (error) return "ffmpeg was not found on PATH";
  return stdout.includes("libx264") ? undefined : "this ffmpeg was built without libx264";
}

/** An ffmpeg process that turns RGB frames into an H.264 file. */
export class Video {
  readonly #ffmpeg: ChildProcessByStdio<Writable, null, Readable>;
  /** What went wrong, once it has ended. */
  readonly #ended: Promise<string>;

  constructor(path: string, { width, height, fps, crf }: VideoFormat, filter: string | null) {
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
    let said = "";
    const note = (text: unknown): unknown =>
      (said = (said + String(text)).slice(0, KEPT_MESSAGE_LENGTH));
    ffmpeg.on("error", note);
    ffmpeg.stderr.on("data", note);
    ffmpeg.stdin.on("error", () => {}); // write() hears of it
    this.#ended = new Promise((resolve) => {
      ffmpeg.on("close", (code, signal) => {
        resolve(code === 0 ? "" : said.trim() || `it ended with ${signal ?? code}`);
      });
    });
  }

  /** Resolves once ffmpeg has taken the frame, so frames never pile up. */
  async write(frame: Uint8Array): Promise<void> {
    const failure = await new Promise((resolve) => this.#ffmpeg.stdin.write(frame, resolve));
    if (failure) await this.#check("it stopped reading frames");
  }

  async finish(): Promise<void> {
    this.#ffmpeg.stdin.end();
    await this.#check("");
  }

  async abandon(): Promise<void> {
    this.#ffmpeg.kill("SIGKILL");
    await this.#ended;
  }

  async #check(knownFault: string): Promise<void> {
    const fault = (await this.#ended) || knownFault;
    if (fault) throw new MarrowError("ffmpeg-failed", `ffmpeg could not write the video: ${fault}`);
  }
}
