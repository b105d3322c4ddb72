import type { Format } from "../model.js";
import type { Shown } from "../session.js";
import { byId, element } from "./dom.js";

export type Export = Format | "camera";

// Long enough for any browser to have started the download.
const URL_LIFE_MILLISECONDS = 60_000;

type Offer = [format: Export, title: string, meaning: string, possible: boolean];

function offers({ outcome, model }: Shown, canFrame: boolean): Offer[] {
  const { source, target, result, keypoints } = outcome;
  if (keypoints) return [["npz", "npz", "The fitted angles and points", Boolean(keypoints.fit)]];
  const isHumanoid = Boolean(source?.analysis.humanoid);
  const isVrm = Boolean(result && target?.isVrm);
  const own = "The motion's own skeleton";
  const glb =
    model?.kind === "body"
      ? "The body's bones, with no mesh"
      : "The character, with this animation";
  const vrma = isVrm ? "A VRM animation, fitted to this avatar" : "A VRM animation, for any avatar";
  return [
    ["npz", "npz", "A take on the 27-joint cskel27 skeleton", isHumanoid],
    ["bvh", "BVH", result ? "The character's bones, in centimetres" : own, true],
    ["glb", "GLB", result ? glb : own, true],
    ...(isVrm ? [["vrm", "VRM", "The avatar, with this animation", true] satisfies Offer] : []),
    ["vrma", "VRMA", vrma, isHumanoid],
    ["camera", "camera.json", "The fitted camera", canFrame],
  ];
}

export function showExports(
  shown: Shown,
  canFrame: boolean,
  save: (format: Export) => unknown,
): void {
  const menu = byId("exports");
  const buttons = offers(shown, canFrame).map(([format, title, meaning, possible]) => {
    const onclick = (): void => {
      menu.hidePopover();
      save(format);
    };
    return element(
      "button",
      { disabled: !possible, onclick },
      element("b", {}, title),
      " ",
      element("span", {}, meaning),
    );
  });
  byId("formats").replaceChildren(...buttons);
  byId("part").parentElement!.hidden = !shown.outcome.source;
}

export function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MILLISECONDS);
}
