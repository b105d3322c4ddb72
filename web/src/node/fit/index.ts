import type { FileFit } from "./fit-file.js";
import type { FitFileOptions } from "./options.js";

export type { FileFit, FitFileOptions };

/** Does what `marrow fit` does. It needs no `init`, and loads the solver on first use. */
export async function fitFile(input: string, options: FitFileOptions): Promise<FileFit> {
  return (await import("./fit-file.js")).fitFile(input, options);
}
