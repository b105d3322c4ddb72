// Where a file gets several clips, a message says which of them it is about.
import { MarrowError, type Warning } from "../core/error.js";
import type { Clip, RetargetTarget } from "../core/model.js";
import { analyseTarget } from "../core/retarget.js";

const about = ({ name = "motion" }: Clip, message: string): string =>
  `clip ${JSON.stringify(name)}: ${message}`;

export async function namingClip<T>(clip: Clip, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (!(cause instanceof MarrowError)) throw cause;
    throw new MarrowError(cause.code, about(clip, cause.message), { cause });
  }
}

/** Those that are the character's own stay as they are. */
export function warningsOfClip(
  clip: Clip,
  warnings: Warning[],
  character: RetargetTarget,
): Warning[] {
  const ofCharacter = warnings.length > 0 ? analyseTarget(character).warnings : [];
  return warnings.map(({ code, message }) => ({
    code,
    message: ofCharacter.some((each) => each.message === message) ? message : about(clip, message),
  }));
}
