import { limbOf } from "../../ik/fly/plan-notes.js";
import type { KeypointFit } from "../../ik/fly/types.js";
import { extremesOf, type Panel, plotPanels } from "./plot.js";

const ROOT_COLUMNS = ["x", "y", "z", "qx", "qy", "qz", "qw"].map((name) => `root_${name}`);

/** A spreadsheet would run a name that looks like a formula. */
function cell(name: string): string {
  const inert = /^[=+\-@\t\r]/.test(name) ? `'${name}` : name;
  return /[",;\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function fitCsv(fit: KeypointFit, fps: number | undefined): Uint8Array {
  const isFree = !fit.plan.fixed_base;
  const tables = [
    fit.angles,
    ...(isFree ? [fit.rootPositions, fit.rootRotations] : []),
    fit.frameResiduals,
  ];
  const header = [
    ...(fps ? ["frame", "time"] : ["frame"]),
    ...fit.angleNames.map(cell),
    ...(isFree ? ROOT_COLUMNS : []),
    "residual",
  ];
  // Line by line, because one string has a limit that a long recording passes.
  const lines = Array.from({ length: fit.frameCount }, (_, frame) => {
    const cells = tables.flatMap((table) => {
      const width = table.length / fit.frameCount;
      return table.subarray(frame * width, (frame + 1) * width).join() || [];
    });
    return Buffer.from(`${[frame, ...(fps ? [frame / fps] : []), ...cells].join()}\n`);
  });
  return Buffer.concat([Buffer.from(`${header.join()}\n`), ...lines]);
}

/** The residual, and then a panel for each limb or, where the plan names none, each joint. */
export function fitSvg(fit: KeypointFit, fps: number | undefined): string {
  const { frameCount: frames } = fit;
  const angles = extremesOf(fit.angles, frames);
  const panels = new Map<string, Panel>();
  let column = 0;
  for (const joint of fit.plan.joints) {
    for (const { type } of joint.dofs) {
      const [unit, factor] = type === "hinge" ? ["degrees", 180 / Math.PI] : ["length", 1];
      const title = `${limbOf(joint) || joint.name} (${unit})`;
      const panel = panels.get(title) ?? { title, lines: [] };
      panels.set(title, panel);
      panel.lines.push({ name: fit.angleNames[column], extremes: angles[column++], factor });
    }
  }
  const farthest = extremesOf(fit.distances, frames).reduce((most, point) =>
    most.map((value, i) => (Number.isNaN(value) || point[i] > value ? point[i] : value)),
  );
  const residuals = {
    title: "distance from keypoints to the model (the recording's units)",
    lines: [
      { name: "median", extremes: extremesOf(fit.frameResiduals, frames)[0], factor: 1 },
      { name: "farthest point", extremes: farthest, factor: 1 },
    ],
  };
  const time = { duration: Math.max(frames - 1, 1) / (fps ?? 1), unit: fps ? "seconds" : "frame" };
  return plotPanels([residuals, ...panels.values()], time);
}
