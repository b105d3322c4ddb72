import type { Camera } from "marrow-motion";
import { Vector3 } from "three";

import type { Clock } from "../clock.js";
import { standing } from "../scene-of.js";
import type { Shown } from "../session.js";
import { byId, isChecked } from "../ui/dom.js";
import { Cast } from "./cast.js";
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
  #cast: Cast | undefined;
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
    const kind = this.#shown?.outcome.result && this.#shown.figurine?.kind;
    return view === "scene" || kind === "mesh" || (kind === "body" && view === "camera");
  }

  has(layer: "source" | "before"): boolean {
    return this.#cast?.troupe[layer] !== undefined;
  }

  show(shown: Shown): void {
    const cast = new Cast(shown);
    this.#cast?.dispose();
    this.stage.scene.add(cast.object);
    this.stage.floorHeight = cast.troupe.floor ?? 0;
    this.#shown = shown;
    this.#cast = cast;
    if (!this.offers(this.#view)) this.#view = "scene";
    this.#gatherCrowd();
    this.redraw();
  }

  async lookThrough(camera: Camera): Promise<void> {
    this.#shot ??= await (await import("./shot.js")).Shot.create(this.stage);
    this.#camera = camera;
    this.redraw();
  }

  /** Brings the view back to the subject. */
  frame(): void {
    const cast = this.#cast;
    if (!cast) return;
    if (this.#crowd)
      return this.stage.frame(new Vector3(), cast.troupe.size, this.#crowd.radius * 2, 0.2);
    this.#pose(cast);
    this.stage.frame(cast.focus(), cast.troupe.size, cast.spacing * VIEW_WIDTH);
  }

  draw(): void {
    const { stage } = this;
    const cast = this.#cast;
    const camera = this.#view === "camera" ? this.#camera : undefined;
    byId("gate").hidden = byId("mask").hidden = !camera;
    byId("layers").hidden = this.#view !== "scene";
    stage.controls.enabled = !camera;
    if (!cast) return;
    cast.object.visible = !this.#crowd;
    if (this.#crowd) {
      this.#crowd.advanceTo(this.clock.elapsed);
      return stage.draw(stage.camera, new Vector3(), this.#crowd.radius + cast.troupe.size);
    }
    this.#pose(cast);
    const [centre, reach] = [cast.focus(), cast.spacing * SHADOW_REACH];
    if (camera) return this.#shot?.draw(camera, cast.troupe.lead.root, centre, reach);
    if (isChecked("follow")) stage.follow(centre);
    stage.draw(stage.camera, centre, reach);
  }

  #pose(cast: Cast): void {
    const shows = (id: string): boolean => this.#view === "scene" && isChecked(id);
    cast.arrange({
      source: shows("show-source"),
      before: shows("show-before"),
      overlay: shows("overlay"),
    });
    cast.seek(this.clock.position);
  }

  #gatherCrowd(): void {
    this.#crowd?.dispose();
    this.#crowd = undefined;
    if (this.#view !== "crowd" || !this.#shown || !this.#cast) return;
    const { outcome, figurine } = this.#shown;
    if (figurine?.kind !== "mesh") return;
    const character = standing(figurine.copy(), outcome.target!.toWorld);
    this.#crowd = new CrowdScene(
      character,
      outcome.result!.after.clip,
      this.clock.frame,
      this.#cast.troupe.size,
    );
    this.stage.scene.add(this.#crowd.object);
  }
}
