import * as check from "../core/checks.js";
import type { Warning } from "../core/error.js";
import type { BodyParameters } from "../core/model.js";
import type { BodyPort } from "./body-port.js";
import type { BodyMotion } from "./types.js";

/** What a motion says of its performer. */
export type Traits = Pick<BodyMotion, "restJoints" | "betas" | "restVertices" | "warnings">;

/** The family of bodies that a motion's skeleton belongs to. */
export function familyOf(skeleton: string | undefined): string | undefined {
  return /^(smplx|smplh|smpl|soma)/.exec(skeleton ?? "")?.[0];
}

const otherModel = (message: string): Warning => ({ code: "other-model", message });

function ownVertices(
  port: BodyPort,
  motion: BodyParameters,
  warnings: Warning[],
): Float64Array | undefined {
  if (motion.restVertices === undefined) return;
  const count = check.rows(motion.restVertices, "motion.restVertices", 3);
  const wanted = port.body.heaviestJoints.length;
  if (count === wanted) return Float64Array.from(motion.restVertices);
  const message = `the motion's v_template has ${count} vertices and this body ${wanted}, so the body keeps its own.`;
  warnings.push(otherModel(message));
}

export function ownTraits(port: BodyPort, motion: BodyParameters): Traits {
  const { family, betaCount } = port.body;
  const warnings: Warning[] = [];
  if (motion.gender && port.gender && motion.gender !== port.gender) {
    const message = `the motion is for the ${motion.gender} model and this is the ${port.gender} one, so the body has another shape than the performer's.`;
    warnings.push({ code: "other-gender", message });
  }
  const restVertices = ownVertices(port, motion, warnings);
  if (!restVertices && (motion.betas === undefined || betaCount === 0)) {
    return { restJoints: "kimodo", warnings };
  }
  check.rows(motion.betas ?? [], "motion.betas", 1);
  const betas = Float64Array.from(motion.betas ?? []);
  // SMPL and SMPL-H have much the same shapes.
  if ((familyOf(motion.skeleton) === "smplx") !== (family === "smplx")) {
    const message = `the motion's betas are for ${motion.skeleton}, so they give this ${family} body another shape than the performer's.`;
    warnings.push(otherModel(message));
  }
  if (restVertices) return { betas, restVertices, restJoints: "model", warnings };
  const own = port.shape.betas;
  const isOwnPerformer = betas.every(
    (beta, i) => Math.fround(beta) === Math.fround(own?.[i] ?? NaN),
  );
  return { betas, restJoints: motion.fromKimodo || isOwnPerformer ? "kimodo" : "model", warnings };
}

/** As many of the motion's coefficients a frame as the body has. */
export function ownExpressions(
  port: BodyPort,
  motion: BodyParameters,
  frames: number,
  warnings: Warning[],
): Float64Array | undefined {
  const { expressions } = motion;
  if (expressions === undefined) return;
  const width = check.rows(expressions, "motion.expressions", frames);
  const kept = port.body.family === "smplx" ? Math.min(width, port.body.expressionCount) : 0;
  if (expressions.some((value, i) => value !== 0 && i % width >= kept)) {
    const message = `the motion has ${width} expression coefficients and this body ${kept}, so the rest are left out.`;
    warnings.push(otherModel(message));
  }
  return kept > 0 ? expressions.filter((_, i) => i % width < kept) : undefined;
}
