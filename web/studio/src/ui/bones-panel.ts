import type { BoneMap, Humanoid, Role } from "marrow-motion";

import type { Setup } from "../model.js";
import type { Session } from "../session.js";
import { byId, type Choice, element, fillSelect, isChecked, onChoice, onClick } from "./dom.js";
import { spoken } from "./wording.js";

const LIMBS = ["Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"];
const FINGERS = [
  ...["Metacarpal", "Proximal", "Distal"].map((joint) => `Thumb${joint}`),
  ...["Index", "Middle", "Ring", "Little"].flatMap((finger) =>
    ["Proximal", "Intermediate", "Distal"].map((joint) => finger + joint),
  ),
];
const bothSides = (parts: string[]): string[] =>
  ["left", "right"].flatMap((side) => parts.map((part) => side + part));

const abridged = (role: string): string =>
  spoken(role)
    .replace(/^(left|right)/, (side) => side[0].toUpperCase())
    .replace(/ (metacarpal|proximal|intermediate|distal)/, (joint) => `${joint.slice(0, 4)}.`);

/** The motion's or the character's side of the table. */
interface Column {
  title: string;
  labels: string[];
  humanoid: Humanoid | null;
  given: BoneMap;
  change(boneMap: BoneMap): void;
}

/** Short enough for a narrow menu: a prefix such as "mixamorig:" goes, and twins get numbers. */
function labelsOf(names: string[]): string[] {
  const short = names.map((name) => name.replace(/^(.*:|mixamorig\d*)(?=.)/, ""));
  return short.map((name, i) => (name && short.indexOf(name) === i ? name : `${name} #${i}`));
}

function boneMenu(role: Role, { title, labels, humanoid, given, ...column }: Column): HTMLElement {
  const menu = element("select", { ariaLabel: `${title}: ${spoken(role)}` });
  const bone = given[role] === undefined ? humanoid?.boneMap[role] : given[role];
  const value = String(bone ?? "none");
  const none: Choice = ["none", "–"];
  fillSelect(menu, [typeof bone === "number" ? [value, labels[bone]] : none], value);
  // A hundred menus of every joint would be slow to make, so each is filled when it is first used.
  const fill = (): void => {
    if (menu.length > 1) return;
    fillSelect(
      menu,
      [["auto", "Auto"], none, ...labels.map((label, i): Choice => [String(i), label])],
      value,
    );
  };
  for (const type of ["focus", "pointerdown"]) menu.addEventListener(type, fill);
  menu.classList.toggle("corrected", given[role] !== undefined);
  menu.addEventListener("change", () => {
    const others = Object.fromEntries(Object.entries(given).filter(([key]) => key !== role));
    column.change(
      menu.value === "auto"
        ? others
        : { ...others, [role]: menu.value === "none" ? null : Number(menu.value) },
    );
  });
  return menu;
}

/** The table of roles, in which either skeleton's bones can be chosen again. */
export class BonesPanel {
  constructor(
    private readonly session: Session,
    private readonly change: (changes: Partial<Setup>) => void,
  ) {
    onChoice("fingers", () => this.show());
    onClick("reset-bones", () => change({ ...this.#motionWith(undefined), characterBoneMap: {} }));
  }

  #motionWith(boneMap: BoneMap | undefined): Partial<Setup> {
    const { clip } = this.session.wanted;
    return { clip: { ...clip, corrections: { ...clip.corrections, boneMap } } };
  }

  show(): void {
    const columns = this.#columns();
    const roles = [
      "hips",
      "head",
      ...bothSides(LIMBS),
      ...(isChecked("fingers") ? bothSides(FINGERS) : []),
    ] as Role[];
    const rows = roles.map((role) =>
      element(
        "tr",
        {},
        element("th", { scope: "row" }, abridged(role)),
        ...columns.map((column) => element("td", {}, column ? boneMenu(role, column) : "")),
      ),
    );
    const focused = document.activeElement?.ariaLabel;
    byId("roles").replaceChildren(...(columns.some(Boolean) ? rows : []));
    [...byId("roles").querySelectorAll("select")]
      .find(({ ariaLabel }) => ariaLabel === focused)
      ?.focus();
    const note = columns[0]
      ? "The spine and neck follow from the tree."
      : "Keypoints have no bone map.";
    byId("bones-note").textContent = this.session.shown?.outcome.obstacle ?? note;
  }

  #columns(): (Column | undefined)[] {
    const { session } = this;
    const { source, target } = session.shown?.outcome ?? {};
    return [
      source && {
        title: "Motion",
        labels: labelsOf(source.clip.jointNames),
        humanoid: source.analysis.humanoid,
        given: session.wanted.clip.corrections.boneMap ?? {},
        change: (boneMap) => this.change(this.#motionWith(boneMap)),
      },
      target && {
        title: "Character",
        labels: labelsOf(target.boneNames),
        humanoid: target.humanoid,
        given: session.wanted.characterBoneMap,
        change: (characterBoneMap) => this.change({ characterBoneMap }),
      },
    ];
  }
}
