// A VRM's expressions and eyes, from either version's form.
import type { GLTF } from "@gltf-transform/core";

/** One of a node's morph targets, and how strongly an expression drives it. */
export interface MorphBind {
  node: number;
  index: number;
  weight: number;
}

/** `degrees` of gaze, or more, give `output`: degrees of an eye, or an expression's weight. */
export interface GazeRange {
  degrees: number;
  output: number;
}

export interface LookAt extends Record<"inner" | "outer" | "down" | "up", GazeRange> {
  usesExpressions: boolean;
}

type Expressions = Record<string, { morphTargetBinds?: MorphBind[] }>;
type Range1 = { inputMaxValue?: number; outputScale?: number };
type Range0 = { xRange?: number; yRange?: number };
type Direction = "HorizontalInner" | "HorizontalOuter" | "VerticalDown" | "VerticalUp";

interface Extensions {
  VRMC_vrm?: {
    expressions?: { preset?: Expressions; custom?: Expressions };
    lookAt?: { type?: string } & Partial<Record<`rangeMap${Direction}`, Range1>>;
  };
  VRM?: {
    blendShapeMaster?: {
      blendShapeGroups?: {
        name?: string;
        presetName?: string;
        binds?: { mesh: number; index: number; weight?: number }[];
      }[];
    };
    firstPerson?: { lookAtTypeName?: string } & Partial<Record<`lookAt${Direction}`, Range0>>;
  };
}

/** VRM 1.0's name for each of 0.x's presets. */
// prettier-ignore
const PRESETS_OF_0X: Record<string, string> = {
  a: "aa", i: "ih", u: "ou", e: "ee", o: "oh", joy: "happy", angry: "angry", sorrow: "sad",
  fun: "relaxed", blink: "blink", blink_l: "blinkLeft", blink_r: "blinkRight", neutral: "neutral",
  lookup: "lookUp", lookdown: "lookDown", lookleft: "lookLeft", lookright: "lookRight",
};

export const isPreset = (name: string): boolean =>
  name === "surprised" || Object.values(PRESETS_OF_0X).includes(name);

/** By VRM 1.0's names. */
export function readExpressions({
  extensions,
  nodes = [],
}: GLTF.IGLTF): [name: string, binds: MorphBind[]][] {
  const { VRMC_vrm, VRM } = (extensions ?? {}) as Extensions;
  if (VRMC_vrm) {
    const { preset, custom } = VRMC_vrm.expressions ?? {};
    return Object.entries({ ...custom, ...preset }).map(([name, expression]) => [
      name,
      expression?.morphTargetBinds ?? [],
    ]);
  }
  return (VRM?.blendShapeMaster?.blendShapeGroups ?? []).map(
    ({ name = "", presetName = "", binds = [] }) => [
      Object.hasOwn(PRESETS_OF_0X, presetName) ? PRESETS_OF_0X[presetName] : name,
      // 0.x binds a mesh wherever it is used, in per cent.
      binds.flatMap(({ mesh, index, weight = 100 }) =>
        [...nodes.keys()]
          .filter((node) => nodes[node].mesh === mesh)
          .map((node) => ({ node, index, weight: weight / 100 })),
      ),
    ],
  );
}

export function readLookAt({ extensions }: GLTF.IGLTF): LookAt | undefined {
  const { VRMC_vrm, VRM } = (extensions ?? {}) as Extensions;
  const [lookAt, firstPerson] = [VRMC_vrm?.lookAt, VRM?.firstPerson];
  if (!lookAt && !firstPerson) return;
  const usesExpressions = lookAt
    ? lookAt.type === "expression"
    : firstPerson?.lookAtTypeName === "BlendShape";
  const range = (direction: Direction): GazeRange => {
    const [now, old] = [lookAt?.[`rangeMap${direction}`], firstPerson?.[`lookAt${direction}`]];
    return {
      degrees: Number(now?.inputMaxValue ?? old?.xRange ?? 90),
      output: Number(now?.outputScale ?? old?.yRange ?? (usesExpressions ? 1 : 10)),
    };
  };
  const [inner, outer] = [range("HorizontalInner"), range("HorizontalOuter")];
  return { usesExpressions, inner, outer, down: range("VerticalDown"), up: range("VerticalUp") };
}
