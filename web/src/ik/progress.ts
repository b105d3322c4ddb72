import * as check from "../core/checks.js";

export interface ProgressOptions {
  /** Called with frames, first with none done and last with all. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** Runs a call that reports from inside wasm. What the listener throws waits until that has returned. */
export function withProgress<T>(
  { onProgress }: ProgressOptions,
  total: number,
  call: (report: (done: number) => void) => T,
): T {
  check.callbacks({ onProgress });
  const thrown: unknown[] = [];
  const result = call((done) => {
    try {
      if (thrown.length === 0) onProgress?.(done, total);
    } catch (error) {
      thrown.push(error);
    }
  });
  if (thrown.length > 0) throw thrown[0];
  return result;
}
