import type { Camera } from "marrow-motion";
import { Vector3 } from "three";

import type { Clock } from "../clock.js";
import { standing } from "../scene-of.js";
import type { Shown } from "../session.js";
import { byId, isChecked } from "../ui/dom.js";
import { Lineup } from "./lineup.js";
import { CrowdScene } from "./crowd-scene.js";
import type { Shot } from "./shot.js";
import { Stage } from "./stage.js";

export type View = "scene" | "camera" | "crowd";

// In the spacing of the figures: how wide the view is at first, and how far shadows are drawn.
const VIEW_WIDTH = 3.2;
const SHADOW_REACH = 2.2;

/** Draws the chosen view of what is shown. */
export class Viewport {
  readonly stage: Stage;
  #view: View = "scene";
  #shown: Shown | undefined;
  #lineup: Lineup | undefined;
  #crowd: CrowdScene | undefined;
  #shot: Shot | undefined;
  #camera: Camera | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly redraw: () => void,
  ) {
    this.stage = new Stage(byId("scene"), redraw);
  }

  get view(): View {
    return this.#view;
  }

  set view(view: View) {
    const reframe = view === "crowd" || this.#view !== "scene";
    this.#view = view;
    this.#gatherCrowd();
    if (reframe) this.frame();
    this.redraw();
  }

  /** A camera needs a mesh in motion, in metres, and a crowd needs one that three.js can skin. */
  offers(view: View): boolean {
    const kind = this.#shown?.outcome.result && this.#shown.model?.kind;
    return view === "scene" || kind === "mesh" || (kind === "body" && view === "camera");
  }

  has(layer: "source" | "before"): boolean {
    return this.#lineup?.scene[layer] !== undefined;
  }

  show(shown: Shown): void {
    const lineup = new Lineup(shown);
    this.#lineup?.dispose();
    this.stage.scene.add(lineup.object);
    this.#shown = shown;
    this.#lineup = lineup;
    this.#camera = undefined;
    if (!this.offers(this.#view)) this.#view = "scene";
    this.#gatherCrowd();
    this.redraw();
  }

  /** The camera counts only if what it was fitted to is still shown. */
  async lookThrough(camera: Camera, fitted: Shown): Promise<void> {
    this.#shot ??= await (await import("./shot.js")).Shot.create(this.stage);
    if (fitted === this.#shown) this.#camera = camera;
    this.redraw();
  }

  forgetCamera(): void {
    this.#camera = undefined;
  }

  /** Brings the view back to the subject. */
  frame(): void {
    const lineup = this.#lineup;
    if (!lineup) return;
    if (this.#crowd)
      return this.stage.frame(new Vector3(), lineup.scene.size, this.#crowd.radius * 2, 0.2);
    this.#pose(lineup);
    this.stage.frame(lineup.focus(), lineup.scene.size, lineup.spacing * VIEW_WIDTH);
  }

  draw(): void {
    const { stage } = this;
    const lineup = this.#lineup;
    const camera = this.#view === "camera" ? this.#camera : undefined;
    byId("gate").hidden = byId("mask").hidden = !camera;
    byId("layers").hidden = this.#view !== "scene";
    stage.controls.enabled = !camera;
    if (!lineup) return;
    lineup.object.visible = !this.#crowd;
    if (this.#crowd) {
      stage.floorHeight = 0;
      this.#crowd.advanceTo(this.clock.elapsed);
      return stage.draw(stage.camera, new Vector3(), this.#crowd.radius + lineup.scene.size);
    }
    this.#pose(lineup);
    const [centre, reach] = [lineup.focus(), lineup.spacing * SHADOW_REACH];
    if (camera) return this.#shot?.draw(camera, lineup.scene.lead.root, centre, reach);
    if (isChecked("follow")) stage.follow(centre);
    stage.draw(stage.camera, centre, reach);
  }

  #pose(lineup: Lineup): void {
    const shows = (id: string): boolean => this.#view === "scene" && isChecked(id);
    lineup.arrange({
      source: shows("show-source"),
      before: shows("show-before"),
      overlay: shows("overlay"),
    });
    lineup.hasFileAxes = this.#view === "camera" && this.#camera !== undefined;
    this.stage.floorHeight = lineup.floorHeight;
    lineup.seek(this.clock.position - this.clock.first);
  }

  #gatherCrowd(): void {
    this.#crowd?.dispose();
    this.#crowd = undefined;
    if (this.#view !== "crowd" || !this.#shown || !this.#lineup) return;
    const { outcome, model } = this.#shown;
    if (model?.kind !== "mesh") return;
    const character = standing(model.copy(), outcome.target!.toWorld);
    this.#crowd = new CrowdScene(
      character,
      outcome.result!.after.clip,
      this.clock.frame - this.clock.first,
      this.#lineup.scene.size,
    );
    this.stage.scene.add(this.#crowd.object);
  }
}
