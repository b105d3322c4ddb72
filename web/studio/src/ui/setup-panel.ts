import type { Cleanup, ClipAnalysis } from "marrow-motion";

import type { Clock } from "../clock.js";
import { type Corrections, type ListedClip, type Outcome, readingOf } from "../model.js";
import type { Session } from "../session.js";
import {
  byId,
  type Choice,
  element,
  fillSelect,
  input,
  isChecked,
  onChoice,
  onClick,
  radio,
  rounded,
  select,
} from "./dom.js";
import { inPageWords } from "./wording.js";

const UNITS: Choice[] = [
  ["m", "metres"],
  ["dm", "decimetres"],
  ["cm", "centimetres"],
  ["mm", "millimetres"],
  ["in", "inches"],
  ["ft", "feet"],
  ["cmu", "CMU, 5.64 cm"],
];
const AXES = ["+X", "+Y", "+Z", "-X", "-Y", "-Z"].map((axis): Choice => [axis, axis]);
const POSITION_RULES: Choice[] = [
  ["replace", "replace offsets"],
  ["add", "add to offsets"],
];
const REST_POSES: Record<ClipAnalysis["restPose"], string> = {
  T: "T-pose",
  A: "A-pose",
  "arms-down": "arms down",
  degenerate: "none, read from motion",
  unknown: "unknown",
};
const CLEANUPS: Record<Cleanup, string> = {
  none: "An exact transfer, stood on the floor.",
  feet: "Only the feet: planted ones stay put, and soles stay out of the floor.",
  body: "For motion capture: every contact is kept, and nothing goes through the floor.",
  video: "For motion estimated from video: smooths, levels the ground and locks the feet.",
};
const MENUS = { units: UNITS, upAxis: AXES, facing: AXES, positionRule: POSITION_RULES };
const NUMBERS = ["floorHeight", "fps"] as const;

export function listenToSetup(
  session: Session,
  clock: Clock,
  change: (changes: Partial<ListedClip>) => void,
): void {
  const correct = (changes: Corrections): void =>
    change({ corrections: { ...session.wanted.clip.corrections, ...changes } });
  onChoice("repair", () => correct({ repair: isChecked("repair") }));
  onChoice<Cleanup>("cleanup", (cleanup) => change({ cleanup }));
  for (const key of Object.keys(MENUS))
    onChoice(key, (value) => correct({ [key]: value || undefined }));
  for (const key of NUMBERS)
    onChoice(key, (value) => correct({ [key]: value ? Number(value) : undefined }));
  onChoice("rest", (value) => correct({ restFrame: { first: 0, shown: clock.frame }[value] }));
  onClick("reset-source", () =>
    change({ corrections: { boneMap: session.wanted.clip.corrections.boneMap } }),
  );
}

/** The first choice leaves the matter to detection, and says what that found. */
function fillDetected(
  id: string,
  choices: Choice[],
  found: string,
  given: string | undefined,
): void {
  const label = new Map(choices).get(found) ?? found;
  fillSelect(select(id), [["", given ? "Auto" : `Auto: ${label}`], ...choices], given ?? "");
  select(id).classList.toggle("corrected", given !== undefined);
}

function showDetected(
  { analysis, positionRule }: NonNullable<Outcome["source"]>,
  given: Corrections,
): void {
  const units =
    analysis.units === "custom"
      ? `${analysis.metresPerUnit.toPrecision(3)} m each`
      : analysis.units;
  const found = { ...analysis, units, positionRule: positionRule ?? "" };
  for (const key of Object.keys(MENUS) as (keyof typeof MENUS)[]) {
    fillDetected(key, MENUS[key], found[key], given[key]?.toString());
  }
  select("positionRule").parentElement!.hidden = positionRule === undefined;
  for (const key of NUMBERS) {
    Object.assign(input(key), {
      placeholder: `Auto: ${rounded(analysis[key], 3)}`,
      value: given[key] ?? "",
    });
    input(key).classList.toggle("corrected", given[key] !== undefined);
  }
  const pose = REST_POSES[analysis.restPose];
  const kept: Choice[] =
    given.restFrame === undefined ? [] : [["kept", `frame ${given.restFrame}: ${pose}`]];
  const frames: Choice[] = [
    ...kept,
    ["first", "use the first frame"],
    ["shown", "use the frame shown"],
  ];
  fillDetected("rest", frames, pose, kept[0]?.[0]);
}

function summaryOf({ frameCount, frameTime, source }: Outcome): string {
  const parts = [
    `${frameCount.toLocaleString("en")} ${frameCount === 1 ? "frame" : "frames"}`,
    `${((frameCount - 1) * frameTime).toFixed(1)} s`,
    `${rounded(1 / frameTime, 2)} fps`,
  ];
  return [...parts, ...(source ? [`${source.clip.parents.length} joints`] : [])].join(" · ");
}

export function showSetup({ characters, wanted, shown }: Session): void {
  fillSelect(
    select("character"),
    characters.map(({ name }, i) => [String(i), name]),
    String(characters.indexOf(wanted.character)),
  );
  const { cleanup = "body", corrections } = wanted.clip;
  input("repair").checked = readingOf(wanted.clip).repair ?? false;
  radio("cleanup", cleanup).checked = true;
  byId("cleanup-note").textContent = CLEANUPS[cleanup];
  if (!shown) return;
  const { source } = shown.outcome;
  const warnings = shown.outcome.warnings.map(inPageWords);
  byId("summary").textContent = summaryOf(shown.outcome);
  byId("warnings").replaceChildren(...warnings.map((message) => element("li", {}, message)));
  byId("setup").hidden = !source;
  if (source) showDetected(source, corrections);
}
