import type { Bytes } from "../core/checks.js";
import { MarrowError, messageOf } from "../core/error.js";
import { MAX_TAKE_BYTES } from "../core/limits.js";
import { readTake } from "../core/take.js";
import type { Take } from "../core/types.js";
import { wasm } from "./conventions.js";

export const CHARACTER_SCALE_MIN = 0.6;
export const CHARACTER_SCALE_MAX = 1.5;

export class NpzError extends Error {
  override name = "NpzError";
}

export type DecodedMotion = Take & { personScale: number };

function decode(bytes: Bytes): DecodedMotion {
  wasm();
  const { warnings, personScale = 1, frames, fps, ...arrays } = readTake(bytes);
  // The core converts float64 and Fortran order; CozyClay's own reader refuses both.
  const unfit = warnings.find(({ code }) => code === "not-studio-layout");
  if (unfit) throw new MarrowError("bad-motion", unfit.message);
  return { frames, fps, personScale, ...arrays };
}

// eslint-disable-next-line @typescript-eslint/require-await -- callers expect a promise, also of failure
export async function decodeMotionNpz(bytes: Bytes): Promise<DecodedMotion> {
  try {
    return decode(bytes);
  } catch (cause) {
    if (!(cause instanceof MarrowError)) throw cause;
    throw new (cause.code === "bad-argument" ? TypeError : NpzError)(cause.message, { cause });
  }
}

/** The size that CozyClay gives the character who plays this motion. */
export function characterScaleFor(motion?: { personScale?: number } | null, fallback = 1): number {
  const scale = [motion?.personScale ?? 0, fallback].find((n) => Number.isFinite(n) && n > 0) ?? 1;
  return Math.min(Math.max(scale, CHARACTER_SCALE_MIN), CHARACTER_SCALE_MAX);
}

async function download(url: string | URL, signal: AbortSignal | null): Promise<ArrayBuffer> {
  const response = await fetch(url, { signal });
  const size = Number(response.headers.get("content-length"));
  if (response.ok && !(size > MAX_TAKE_BYTES)) return response.arrayBuffer();
  await response.body?.cancel();
  throw new Error(
    response.ok
      ? `it has ${size} bytes; the limit is ${MAX_TAKE_BYTES}`
      : `the server answered HTTP ${response.status}`,
  );
}

export async function loadMotionFromUrl(
  url: string | URL,
  { signal }: { signal?: AbortSignal | undefined } = {},
): Promise<DecodedMotion & { sourceBytes: Uint8Array }> {
  const bytes = await download(url, signal ?? null).catch((cause: unknown) => {
    throw new NpzError(`the download of ${String(url)} failed: ${messageOf(cause)}`, { cause });
  });
  // CozyClay 2 saves a project's takes from these.
  return { ...(await decodeMotionNpz(bytes)), sourceBytes: new Uint8Array(bytes) };
}
