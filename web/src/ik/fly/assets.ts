import * as check from "../../core/checks.js";
import { MarrowError } from "../../core/error.js";
import { MAX_CHAIN_JOINTS, MAX_JOINTS, MAX_PACK_CHAINS } from "../../core/limits.js";
import * as field from "./fields.js";

/** The text files of a pack, each checked by itself. Angles are radians from here on. */

export type Limits = [number, number];

export interface Manifest {
  restAxis: number[];
  anchors: string[];
}

export function readManifest(file: field.Table): Manifest {
  return {
    restAxis: field.direction(file.rest_axis ?? [0, 0, -1], "rest_axis"),
    anchors: field.distinct(field.list(file.anchors, "anchors", field.text), "anchors"),
  };
}

export interface TemplateJoint {
  name: string;
  /** `body`, `joint` and `angle` may hold `{leg}`. */
  body: string;
  joint: string;
  /** w, x, y, z */
  quat: number[];
  dofs: { name: string; axis: number[]; mirror: boolean; angle: string }[];
}

export interface Template {
  name: string;
  legs: { name: string; isRight: boolean; bounds: Map<string, Limits> }[];
  joints: TemplateJoint[];
}

function readTemplateJoint(value: unknown, at: string): TemplateJoint {
  const { name, body, joint, quat = [1, 0, 0, 0], dofs = [] } = field.table(value, at);
  return {
    name: field.text(name, `${at}.name`),
    body: field.text(body, `${at}.body`),
    joint: field.text(joint ?? body, `${at}.joint`),
    quat: field.direction(quat, `${at}.quat`, 4),
    dofs: field.list(dofs, `${at}.dofs`, (item, at) => {
      const dof = field.table(item, at);
      return {
        name: field.text(dof.name, `${at}.name`),
        axis: field.direction(dof.axis, `${at}.axis`),
        mirror: field.flag(dof.mirror, `${at}.mirror`),
        angle: field.text(dof.angle ?? "{joint}-{dof}", `${at}.angle`),
      };
    }),
  };
}

export function readTemplate(file: field.Table): Template {
  const { l = {}, r = {}, ...both } = field.table(file.bounds ?? {}, "bounds");
  const shared = field.entries(both, "bounds", field.limits);
  const left = new Map([...shared, ...field.entries(l, "bounds.l", field.limits)]);
  const right = new Map([...shared, ...field.entries(r, "bounds.r", field.limits)]);
  const legs = field.list(file.legs ?? [], "legs", (item, at) => {
    const leg = typeof item === "string" ? { name: item } : field.table(item, at);
    const name = field.text(leg.name, `${at}.name`);
    const side = leg.side ?? (name.startsWith("l") ? "l" : "r");
    const isRight = check.choice(side, `${at}.side`, ["l", "r"]) === 1;
    return { name, isRight, bounds: isRight ? right : left };
  });
  field.distinct(
    legs.map((leg) => leg.name),
    "legs",
  );
  const joints = field.list(file.joints, "joints", readTemplateJoint);
  if (joints.length === 0) check.refuse("joints", "a list of at least one", file.joints);
  field.atMost(legs.length * joints.length, MAX_JOINTS, "leg joints");
  field.atMost(legs.length * joints.flatMap((j) => j.dofs).length, MAX_JOINTS, "leg angles");
  return { name: field.text(file.name ?? "template", "name"), legs, joints };
}

export interface BakedChain {
  name: string;
  hinges: { angle: string; pivot: number[]; axis: number[]; limits: Limits }[];
}

export interface Articulation {
  legRest: Map<string, number>;
  chains: BakedChain[];
  /** `mat` is row-major. */
  bodies: Map<string, { pos: number[]; mat: number[]; chain: string | undefined; depth: number }>;
}

function readChain(value: unknown, at: string): BakedChain {
  const { name, joints } = field.table(value, at);
  const hinges = field.list(joints, `${at}.joints`, (item, at) => {
    const { angle, anchor, axis, bounds_deg = [-180, 180] } = field.table(item, at);
    return {
      angle: field.text(angle, `${at}.angle`),
      pivot: field.vector(anchor, `${at}.anchor`),
      axis: field.direction(axis, `${at}.axis`),
      limits: field.limits(bounds_deg, `${at}.bounds_deg`),
    };
  });
  if (hinges.length === 0) check.refuse(`${at}.joints`, "a list of at least one", joints);
  field.atMost(hinges.length, MAX_CHAIN_JOINTS, `joints in ${at}`);
  return { name: field.text(name, `${at}.name`), hinges };
}

export function readArticulation(file: field.Table): Articulation {
  const chains = field.list(file.chains ?? [], "chains", readChain);
  field.atMost(chains.length, MAX_PACK_CHAINS, "chains");
  field.distinct(
    chains.map((chain) => chain.name),
    "chains",
  );
  const bodies = field.entries(file.bodies, "bodies", (item, at) => {
    const { pos, mat = [1, 0, 0, 0, 1, 0, 0, 0, 1], chain, depth } = field.table(item, at);
    return {
      pos: field.vector(pos, `${at}.pos`),
      mat: field.matrix(mat, `${at}.mat`),
      chain: chain === undefined || chain === null ? undefined : field.text(chain, `${at}.chain`),
      depth: check.integer(depth ?? 0, `${at}.depth`, 0),
    };
  });
  return { legRest: field.entries(file.leg_rest ?? {}, "leg_rest", check.finite), chains, bodies };
}

/** Where a tracked point sits on the model. */
export interface Placement {
  body: string;
  offset: number[];
  depth: number | undefined;
  base: boolean;
  approximate: boolean;
}

export function readPlacement(value: unknown, at: string): Placement {
  const { body, offset = [0, 0, 0], depth, base, approximate } = field.table(value, at);
  return {
    body: field.text(body, `${at}.body`),
    offset: field.vector(offset, `${at}.offset`),
    depth: depth === undefined ? undefined : check.integer(depth, `${at}.depth`, 0),
    base: field.flag(base, `${at}.base`),
    approximate: field.flag(approximate, `${at}.approximate`),
  };
}

export interface Binding {
  placements: Map<string, Placement>;
  pointsOnBody: Map<string, string[]>;
  pointAtOrigin: Map<string, string>;
}

export function readBinding(file: field.Table): Binding {
  const placements = field.entries(file.points, "points", readPlacement);
  field.atMost(placements.size, MAX_JOINTS, "points");
  const pointsOnBody = new Map<string, string[]>();
  const pointAtOrigin = new Map<string, string>();
  for (const [point, { body, offset }] of placements) {
    pointsOnBody.set(body, [...(pointsOnBody.get(body) ?? []), point]);
    if (offset.some((number) => number !== 0)) continue;
    if (pointAtOrigin.has(body)) {
      const message = `${pointAtOrigin.get(body)} and ${point} are both at the origin of ${body}. Give one an offset.`;
      throw new MarrowError("bad-argument", message);
    }
    pointAtOrigin.set(body, point);
  }
  return { placements, pointsOnBody, pointAtOrigin };
}
