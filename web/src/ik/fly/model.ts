import * as check from "../../core/checks.js";
import { MarrowError } from "../../core/error.js";
import { MAX_CHAIN_JOINTS } from "../../core/limits.js";
import * as assets from "./assets.js";
import * as field from "./fields.js";
import type { RawChain, RawHinge, RawLeg, RawMarker, RawModel } from "./native.js";
import { blaming } from "./pack-files.js";
import type { PackContent } from "./pack.js";

/** Where a chain's marker sits: on a body of the articulation, at an offset in that body's frame. */
export interface FlyMarker {
  body: string;
  offset?: readonly number[];
  /** How many of the chain's joints move it. By default, as many as move its body. */
  depth?: number;
  /** It lies at the chain's pivot, and so measures where that is. */
  base?: boolean;
  /** Its place is a modelling choice, so it does not count in the residual. */
  approximate?: boolean;
}

/** What to fit of a pack, and what to change in it. */
export interface FlyModelOptions {
  /** By default all of each. No chains is a fit of the legs alone. */
  legs?: readonly string[] | undefined;
  chains?: readonly string[] | undefined;
  /** Lower and upper limits in degrees, by angle name in any letter case. */
  bounds?: Record<string, readonly number[]> | undefined;
  /** By chain and then by point. A chain named here takes none of the binding's markers. */
  markers?: Record<string, Record<string, FlyMarker>> | undefined;
}

const FULL_TURN: assets.Limits = [-Math.PI, Math.PI];

function angleName(leg: string, joint: assets.TemplateJoint, dof: number): string {
  const { angle, name } = joint.dofs[dof];
  return angle
    .replaceAll("{joint}", () => joint.joint)
    .replaceAll("{dof}", () => name)
    .replaceAll("{leg}", () => leg);
}

function boundsOverrides(pack: PackContent, bounds: unknown): Map<string, assets.Limits> {
  const { legs, joints } = pack.template;
  const angles = [
    ...legs.flatMap(({ name }) =>
      joints.flatMap((j) => j.dofs.map((_, d) => angleName(name, j, d))),
    ),
    ...pack.articulation.chains.flatMap((chain) => chain.hinges.map((hinge) => hinge.angle)),
  ];
  const given = [...field.entries(bounds, "bounds", field.limits)];
  const lower = (name: string): string => name.toLowerCase();
  field.chosen(
    given.map(([name]) => lower(name)),
    "bounds",
    angles.map(lower),
  );
  return new Map(given.map(([name, limits]) => [lower(name), limits]));
}

/** A chain with no markers, which is all that the mesh needs. */
export function bareChain(
  { name, hinges }: assets.BakedChain,
  overrides = new Map<string, assets.Limits>(),
): RawChain {
  const limited = hinges.map(({ limits, ...hinge }) => {
    const [lower, upper] = overrides.get(hinge.angle.toLowerCase()) ?? limits;
    return { ...hinge, lower, upper, neutral: (lower + upper) / 2 };
  });
  return { name, hinges: limited, markers: [] };
}

/** Turns the pack's names into indices. */
class Resolver {
  readonly #points: Map<string, number>;
  readonly #meshPoints: Map<string, number>;

  constructor(
    private readonly pack: PackContent,
    private readonly overrides: Map<string, assets.Limits>,
  ) {
    this.#points = new Map(pack.skeleton.pointNames.map((name, i) => [name, i]));
    this.#meshPoints = new Map(pack.mesh.pointNames.map((name, i) => [name, i]));
  }

  anchors(): RawModel["anchors"] {
    const { anchors, binding, articulation } = this.pack;
    const bound = anchors.flatMap((body) => {
      const point = this.#points.get(binding.pointAtOrigin.get(body) ?? "");
      return point === undefined ? [] : [{ point, rest: articulation.bodies.get(body)!.pos }];
    });
    if (bound.length >= 3) return bound;
    const message = `three of the anchors (${field.listed(anchors)}) need a tracked point at their origin.`;
    throw new MarrowError("bad-argument", message);
  }

  #legPoint(body: string): { point: number; rest: number[] } {
    const { binding, skeleton, restPoints } = this.pack;
    const names = binding.pointsOnBody.get(body) ?? [];
    const point = names.length === 1 ? this.#points.get(names[0]) : undefined;
    if (point === undefined) {
      const message = `the leg joint at ${body} needs exactly one point, and one that ${skeleton.name} tracks. It has ${field.listed(names)}.`;
      throw new MarrowError("bad-argument", message);
    }
    const row = this.#meshPoints.get(names[0]);
    const rest = row === undefined ? [NaN, NaN, NaN] : restPoints.subarray(row * 3, row * 3 + 3);
    return { point, rest: [...rest] };
  }

  leg({ name, isRight, bounds }: assets.Template["legs"][number]): RawLeg {
    const joints = this.pack.template.joints.map((joint) => {
      const hinges = joint.dofs.map((dof, d): RawHinge => {
        const angle = angleName(name, joint, d);
        const [lower, upper] =
          this.overrides.get(angle.toLowerCase()) ??
          bounds.get(`${joint.name}_${dof.name}`) ??
          FULL_TURN;
        const rest = this.pack.articulation.legRest.get(angle) ?? 0;
        const axis = dof.mirror && isRight ? dof.axis.map((number) => 0 - number) : dof.axis;
        const neutral = Math.min(Math.max(rest, lower), upper);
        return { angle, axis, lower, upper, neutral, pivot: [0, 0, 0] };
      });
      const [w, ...xyz] = joint.quat;
      const body = joint.body.replaceAll("{leg}", () => name);
      return { ...this.#legPoint(body), rotation: [...xyz, w], hinges };
    });
    return { name, joints };
  }

  #marker(chain: assets.BakedChain, name: string, placement: assets.Placement): RawMarker {
    const { bodies } = this.pack.articulation;
    const { offset, base, approximate } = placement;
    const point = this.#points.get(name) ?? check.refuse("a marker", "a tracked point", name);
    const body =
      bodies.get(placement.body) ??
      check.refuse(`the body of ${name}`, `one of ${field.listed(bodies.keys())}`, placement.body);
    if (body.chain !== undefined && body.chain !== chain.name && placement.depth === undefined) {
      const message = `${name} is on ${placement.body}, which is no part of ${chain.name}. Give it a depth.`;
      throw new MarrowError("bad-argument", message);
    }
    const depth = base ? 0 : (placement.depth ?? body.depth);
    check.integer(depth, `the depth of ${name}`, 0, chain.hinges.length);
    const rest = body.pos.map((origin, row) =>
      offset.reduce((sum, step, column) => sum + body.mat[row * 3 + column] * step, origin),
    );
    return { point, rest, depth, base, approximate };
  }

  chain(chain: assets.BakedChain, own?: Map<string, assets.Placement>): RawChain {
    const { binding, articulation } = this.pack;
    const rows = own
      ? [...own]
      : [...binding.placements].filter(
          ([name, { body }]) =>
            this.#points.has(name) && articulation.bodies.get(body)?.chain === chain.name,
        );
    field.atMost(rows.length, MAX_CHAIN_JOINTS, `markers on ${chain.name}`);
    const bases = rows.filter(([, { base }]) => base).map(([name]) => name);
    if (bases.length > 1) {
      const message = `${chain.name} can have one base marker, not ${field.listed(bases)}.`;
      throw new MarrowError("bad-argument", message);
    }
    const markers = rows.map(([name, placement]) => this.#marker(chain, name, placement));
    return { ...bareChain(chain, this.overrides), markers };
  }
}

function pairMirrorLegs(legs: RawLeg[], symmetries: [number, number][]): void {
  const partners = new Map([...symmetries, ...symmetries.map(([a, b]) => [b, a] as const)]);
  const byPoints = new Map(legs.map((leg, i) => [leg.joints.map((j) => j.point).join(), i]));
  for (const leg of legs) {
    const mirror = byPoints.get(leg.joints.map((joint) => partners.get(joint.point)).join());
    if (mirror !== undefined && legs[mirror] !== leg) leg.mirror = mirror;
  }
}

export function resolveModel(pack: PackContent, options: FlyModelOptions): RawModel {
  const { template, articulation, skeleton, bindingPath } = pack;
  const legsByName = new Map(template.legs.map((leg) => [leg.name, leg]));
  const [allLegs, allChains] = [[...legsByName.keys()], articulation.chains.map((c) => c.name)];
  const legNames = field.chosen(options.legs ?? allLegs, "legs", allLegs);
  const chainNames = field.chosen(options.chains ?? allChains, "chains", allChains);
  if (legNames.length + chainNames.length === 0) {
    throw new MarrowError("bad-argument", "there is no leg and no chain to fit.");
  }
  const markers = field.entries(options.markers ?? {}, "markers", (rows, at) =>
    field.entries(rows, at, assets.readPlacement),
  );
  field.chosen([...markers.keys()], "markers", allChains);

  const resolver = new Resolver(pack, boundsOverrides(pack, options.bounds ?? {}));
  const anchors = blaming(bindingPath, () => resolver.anchors());
  const legs = blaming(bindingPath, () => legNames.map((n) => resolver.leg(legsByName.get(n)!)));
  pairMirrorLegs(legs, skeleton.symmetries);
  const chains = articulation.chains
    .filter(({ name }) => chainNames.includes(name))
    .map((chain) =>
      markers.has(chain.name)
        ? resolver.chain(chain, markers.get(chain.name))
        : blaming(bindingPath, () => resolver.chain(chain)),
    );
  const hinges = [...legs.flatMap((leg) => leg.joints), ...chains].flatMap((part) => part.hinges);
  blaming("the pack", () =>
    field.distinct(
      hinges.map(({ angle }) => angle),
      "its list of angles",
    ),
  );
  const { pointNames } = skeleton;
  return { name: template.name, pointNames, restAxis: pack.restAxis, anchors, legs, chains };
}
