// Where a file gets several clips, a message says which of them it is about.
import { namedWarning, type Warning } from "../core/error.js";
import type { Clip, RetargetTarget } from "../core/model.js";
import { analyseTarget } from "../core/retarget.js";

export const labelOf = ({ name = "motion" }: Clip): string => `clip ${JSON.stringify(name)}`;

/** Those that are the character's own stay as they are. */
export function warningsOfClip(
  clip: Clip,
  warnings: Warning[],
  character: RetargetTarget,
): Warning[] {
  const ofCharacter = warnings.length > 0 ? analyseTarget(character).warnings : [];
  return warnings.map((warning) =>
    ofCharacter.some(({ message }) => message === warning.message)
      ? warning
      : namedWarning(labelOf(clip), warning),
  );
}
