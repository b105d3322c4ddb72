export { init } from "./native.js";
export { planNames, planPositions, readBodyPlan, writeBodyPlan } from "./plan.js";
export { type SolveOptions, Solver } from "./solver.js";
export type * from "./types.js";
