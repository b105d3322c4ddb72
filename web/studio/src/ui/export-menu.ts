import type { SaveFormat } from "marrow-motion/io";

import { Cancelled } from "../jobs.js";
import type { Order } from "../model.js";
import { type ExportChoices, orderOf, setOf } from "../order.js";
import type { Session, Shown } from "../session.js";
import { byId, element, input, isChecked, onChoice, radio } from "./dom.js";

type Export = SaveFormat | "camera";
type Offer = [format: Export, title: string, meaning: string, possible: boolean];

// Long enough for any browser to have started the download.
const URL_LIFE_MILLISECONDS = 60_000;
const WEIGHED: SaveFormat[] = ["glb", "fbx"];

function offers({ outcome, model }: Shown, canFrame: boolean): Offer[] {
  const { source, target, result, keypoints } = outcome;
  if (keypoints) return [["npz", "npz", "The fitted angles and points", Boolean(keypoints.fit)]];
  const isHumanoid = Boolean(source?.analysis.humanoid);
  const isVrm = Boolean(result && target?.isVrm);
  const body = model?.kind === "body" ? "The body's bones" : "The character";
  const subject = result ? body : "The skeleton";
  return [
    ["glb", "GLB", `${subject}, for the web and Godot`, true],
    ["fbx", "FBX", `${subject}, for Unity and Unreal`, true],
    ...(isVrm ? [["vrm", "VRM", "The avatar", true] satisfies Offer] : []),
    ["vrma", "VRMA", `This clip, for ${isVrm ? "this" : "any"} VRM avatar`, isHumanoid],
    ["bvh", "BVH", `This clip, on ${result ? "the character's" : "its own"} bones`, true],
    ["amass", "AMASS", "This clip, as SMPL-X parameters", isHumanoid],
    ["npz", "npz", "This clip, as a CozyClay take", isHumanoid],
    ["camera", "camera.json", "A camera that frames this clip in the GLB", canFrame],
  ];
}

function sizeText({ size }: Blob): string {
  return size < 1e7
    ? `${Math.ceil(size / 1e3).toLocaleString("en")} kB`
    : `${(size / 1e6).toFixed(1)} MB`;
}

export function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MILLISECONDS);
}

export interface Exporter {
  /** Runs a task of the page's, whose failure becomes a notice. */
  attempt(task: () => Promise<void>): void;
  encode(order: Order): Promise<Blob>;
  saveCamera(): Promise<void>;
  /** The order that the Code panel shows has changed. */
  reorder(): void;
}

/** The formats, their options, and the sizes that they come to. */
export class ExportMenu {
  #format: SaveFormat = "glb";
  /** For the set-up and options as they stand, so that a file that was weighed is not written again. */
  #written = new Map<SaveFormat, Promise<Blob>>();

  constructor(
    private readonly session: Session,
    private readonly exporter: Exporter,
  ) {
    byId("exports").addEventListener("toggle", () => this.#weigh());
    onChoice("export-options", () => {
      this.#forget();
      exporter.reorder();
    });
  }

  /** In the format that was last chosen. */
  get order(): Order {
    const isFit = this.session.wanted.clip.motion.kind === "keypoints";
    return this.#orderOf(isFit ? "npz" : this.#format);
  }

  show(shown: Shown, canFrame: boolean): void {
    const offered = offers(shown, canFrame);
    const buttons = offered.map(([format, title, meaning, possible]) =>
      element(
        "button",
        { disabled: !possible, onclick: () => this.#save(format) },
        element("b", {}, title),
        " ",
        element("output", { id: `size-${format}` }),
        element("span", {}, meaning),
      ),
    );
    if (!offered.some(([format, , , possible]) => possible && format === this.#format))
      this.#format = "glb";
    byId("formats").replaceChildren(...buttons);
    const { length } = setOf(this.session);
    byId("all-clips").textContent = `All ${length} clips`;
    byId("scope").hidden = length < 2;
    byId("export-options").hidden = !shown.outcome.source;
    this.#forget();
  }

  #orderOf(format: SaveFormat): Order {
    const choices: ExportChoices = {
      all: radio("scope", "all").checked,
      compress: isChecked("compress"),
      mesh: isChecked("with-mesh"),
      zUp: isChecked("z-up"),
      rate: input("rate").value ? input("rate").valueAsNumber : undefined,
    };
    return orderOf(this.session, format, choices);
  }

  #forget(): void {
    this.#written = new Map();
    this.#weigh();
  }

  #write(format: SaveFormat): Promise<Blob> {
    const written = this.#written;
    const blob = written.get(format) ?? this.exporter.encode(this.#orderOf(format));
    written.set(format, blob);
    blob.catch(() => written.delete(format));
    return blob;
  }

  #weigh(): void {
    const written = this.#written;
    const isCurrent = (): boolean =>
      written === this.#written && byId("exports").matches(":popover-open");
    if (!isCurrent() || !this.session.shown?.outcome.source) return;
    for (const format of WEIGHED) byId(`size-${format}`).textContent = "…";
    const failed = (error: unknown): string => {
      if (error instanceof Cancelled) throw error;
      return "cannot be written";
    };
    this.exporter.attempt(async () => {
      for (const format of WEIGHED) {
        const text = await this.#write(format).then(sizeText, failed);
        if (!isCurrent()) return;
        byId(`size-${format}`).textContent = text;
      }
    });
  }

  #save(format: Export): void {
    byId("exports").hidePopover();
    if (format === "camera") return this.exporter.attempt(() => this.exporter.saveCamera());
    this.#format = format;
    this.exporter.reorder();
    const { fileName } = this.#orderOf(format);
    this.exporter.attempt(async () => download(fileName, await this.#write(format)));
  }
}
