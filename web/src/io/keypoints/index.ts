// Files of keypoints, as `open` reads them.
import { distinctWarnings, MarrowError, type Warning } from "../../core/error.js";
import {
  checkLimit,
  MAX_KEYPOINT_TEXT_BYTES,
  MAX_KEYPOINT_TEXT_VALUES,
} from "../../core/limits.js";
import { withoutUndefined } from "../../core/options.js";
import { decodeText } from "../../core/text.js";
import { init } from "../../ik/native.js";
import { clipFromKeypoints } from "../../ik/person.js";
import type { Opened, OpenOptions } from "../types.js";
import { readNpyPoints, readNpzPoints } from "./arrays.js";
import { readJsonPoints } from "./json.js";
import type { PointFile } from "./point-file.js";

/** Text before the JSON is then the JSON parser's to report. */
const JSON_START = /^\s*[[{]|\{\s*"|\[\s*\[/;
const HEAD_LENGTH = 1024;

/** Each delimiter, line and bracket may become a value, as may each run of spaces in a table. */
function checkTextSize(bytes: Uint8Array, isJson: boolean): void {
  checkLimit(bytes.length, MAX_KEYPOINT_TEXT_BYTES, "the size of this text in bytes");
  const starts = new Uint8Array(256);
  for (const code of new TextEncoder().encode(isJson ? ",[{" : ",;|\t\r\n ")) starts[code] = 1;
  let values = 0;
  for (let i = 0; i < bytes.length; i++)
    values += bytes[i] === 0x20 && starts[bytes[i - 1]] ? 0 : starts[bytes[i]];
  checkLimit(values, MAX_KEYPOINT_TEXT_VALUES, "the number of values in this text");
}

/** Nothing if the file holds no points. */
export async function readPoints(
  bytes: Uint8Array,
  { encoding, repair }: Pick<OpenOptions, "encoding" | "repair">,
): Promise<PointFile | undefined> {
  await init();
  if (bytes[0] === 0x93) return readNpyPoints(bytes);
  if (bytes[0] === 0x50 && bytes[1] === 0x4b) return readNpzPoints(bytes);
  const head = new TextDecoder().decode(bytes.subarray(0, HEAD_LENGTH));
  checkTextSize(bytes, JSON_START.test(head.replaceAll("\0", "")));
  const text = decodeText(
    bytes,
    encoding,
    "Name its encoding with --encoding, or save it as UTF-8.",
  );
  if (text.slice(0, 4).includes("\0"))
    throw new MarrowError(
      "bad-encoding",
      "this looks like UTF-16. Give --encoding utf-16le, or save it as UTF-8.",
    );
  if (JSON_START.test(text.slice(0, HEAD_LENGTH))) return readJsonPoints(text);
  return (await import("./table.js")).readTablePoints(text, repair);
}

/** MediaPipe's `landmarks`, as against its `worldLandmarks`: shares of the picture, around hips of no depth. */
function isNormalised({ takes: [{ points, frameCount }] }: PointFile): boolean {
  const [leftHip, width] = [23 * 3, points.length / frameCount];
  const at = Array.from({ length: frameCount }, (_, f) => f * width + leftHip).find((i) =>
    Number.isFinite(points[i]),
  );
  const [x, y, z] = [0, 1, 2].map((k) => (points[at! + k] + points[at! + 3 + k]) / 2);
  return x > 0.05 && x < 1 && y > 0.05 && Math.abs(z) < 0.01;
}

export function fitPoints(file: PointFile, options: OpenOptions, name = "motion"): Opened {
  const { takes, names, units } = file;
  const {
    layout,
    upAxis,
    onProgress,
    fps = file.fps === Infinity ? undefined : file.fps,
  } = options;
  const total = takes.reduce((sum, { frameCount }) => sum + frameCount, 0);
  const fits = takes.map((take, index) =>
    clipFromKeypoints(
      { ...take, names },
      {
        layout,
        fps,
        upAxis,
        onProgress:
          onProgress &&
          ((done) =>
            (index === 0 || done > 0) && onProgress(index * take.frameCount + done, total)),
      },
    ),
  );
  const warnings: Warning[] = [...(file.warnings ?? []), ...fits.flatMap((fit) => fit.warnings)];
  if (fits[0].layout === "mediapipe" && isNormalised(file)) {
    const message =
      "these are shares of the picture's width and height, which distort the body. Save worldLandmarks instead.";
    warnings.push({ code: "image-points", message });
  }
  return {
    format: "keypoints",
    clips: fits.map(({ clip }, index) => ({
      ...clip,
      name: fits.length > 1 ? `${name} ${index + 1}` : name,
      space: withoutUndefined({ ...clip.space, units }),
    })),
    layout: fits[0].layout ?? "named",
    mendedFrames: fits.map(({ swappedFrames, outlierFrames }) =>
      [...new Set([...swappedFrames, ...outlierFrames])].sort((a, b) => a - b),
    ),
    warnings: distinctWarnings(warnings),
  };
}
