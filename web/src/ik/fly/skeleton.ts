import * as check from "../../core/checks.js";
import { MAX_JOINTS } from "../../core/limits.js";
import * as field from "./fields.js";

/** The points that a tracker follows. */
export interface PointSkeleton {
  name: string;
  pointNames: string[];
  /** Pairs of indices into `pointNames`: lines to draw, and mirror images. */
  edges: [number, number][];
  symmetries: [number, number][];
  /** `#rrggbb`, for each point. */
  colours: string[];
}

const PLAIN_COLOUR = "#808080";

/** `*` stands for any text. */
function fits(name: string, pattern: string): boolean {
  const [first, ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined || !name.startsWith(first)) return name === pattern;
  let at = first.length;
  for (const piece of pieces) {
    const found = name.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return name.slice(at).endsWith(last);
}

/** A colour in a form that is not known here is no reason to refuse a fit. */
function hexColour(value: unknown): string {
  const colour = typeof value === "string" ? value.toLowerCase() : "";
  if (/^#[\da-f]{3}$/.test(colour)) return colour.replace(/\w/g, "$&$&");
  return /^#[\da-f]{6}$/.test(colour) ? colour : PLAIN_COLOUR;
}

export function readSkeleton(file: field.Table, name: string): PointSkeleton {
  const skeleton = field.table(file.skeleton, "skeleton");
  const pointNames = field.list(skeleton.points, "skeleton.points", field.text);
  field.atMost(pointNames.length, MAX_JOINTS, "points");
  const indices = new Map(field.distinct(pointNames, "skeleton.points").map((p, i) => [p, i]));
  const pair = (value: unknown, at: string): [number, number] => {
    const [a, b] = check
      .strings(value, at, 2)
      .map((end) => indices.get(end) ?? check.refuse(`each of ${at}`, "in skeleton.points", end));
    return [a, b];
  };
  const colours = field.entries(skeleton.colors ?? {}, "skeleton.colors", hexColour);
  field.atMost(colours.size, MAX_JOINTS, "colours");
  const patterns = [...colours].filter(([pattern]) => pattern.includes("*"));
  return {
    name,
    pointNames,
    edges: field.list(skeleton.edges ?? [], "skeleton.edges", pair),
    symmetries: field.list(skeleton.symmetries ?? [], "skeleton.symmetries", pair),
    colours: pointNames.map(
      (point) => colours.get(point) ?? patterns.find(([p]) => fits(point, p))?.[1] ?? PLAIN_COLOUR,
    ),
  };
}
