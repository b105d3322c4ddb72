// A body's lines, from the places of its joints by role.
import { Matrix4, Vector3 } from "three";

export const DEGREES = 180 / Math.PI;
const SIDES = ["left", "right"];
const PARTS = [
  ["UpperArm", "LowerArm"],
  ["LowerArm", "Hand"],
  ["UpperLeg", "LowerLeg"],
  ["LowerLeg", "Foot"],
];
export const LIMB_LINES = SIDES.flatMap((side) =>
  PARTS.map((ends) => ends.map((end) => side + end)),
);
export const CROSS_LINES = ["UpperArm", "UpperLeg"].map((part) => [`right${part}`, `left${part}`]);

/** The worst angle in degrees over `frames`, each two functions from a role to its place, if it has one. */
export function worstLine(frames, lines, turn = new Matrix4()) {
  const angles = frames.flatMap(([source, target]) =>
    lines
      .filter((ends) => ends.every((role) => source(role) && target(role)))
      .map(
        ([from, to]) =>
          source(to)
            .sub(source(from))
            .transformDirection(turn)
            .angleTo(target(to).sub(target(from))) * DEGREES,
      ),
  );
  return angles.length > 0 ? angles.reduce((a, b) => Math.max(a, b)) : NaN;
}

/** Of the four quarter turns about +Y, each after `first`, the one that suits the limbs best. */
export function bestQuarterTurn(frames, first = new Matrix4()) {
  const turns = [0, 1, 2, 3].map((n) =>
    new Matrix4().makeRotationY((n * Math.PI) / 2).multiply(first),
  );
  const costs = turns.map((turn) => worstLine(frames.slice(0, 3), LIMB_LINES, turn));
  return turns[costs.indexOf(Math.min(...costs))];
}

/** Degrees between the way that the hips face, on average, and the way that they go. */
export function crabAngle(places) {
  const middle = (at) => at("leftUpperLeg").add(at("rightUpperLeg"));
  const left = places.reduce(
    (sum, at) => sum.add(at("leftUpperLeg")).sub(at("rightUpperLeg")),
    new Vector3(),
  );
  const travel = middle(places.at(-1)).sub(middle(places[0])).setY(0);
  return left.cross(new Vector3(0, 1, 0)).angleTo(travel) * DEGREES;
}
