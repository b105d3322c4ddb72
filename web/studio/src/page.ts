import { cameraToRecord } from "marrow-motion";

import { Clock } from "./clock.js";
import { coalesced, JobRunner } from "./jobs.js";
import { type NamedFile, type Setup, stemOf } from "./model.js";
import { Session, type Shown } from "./session.js";
import { snippet } from "./snippet/index.js";
import { type View, Viewport } from "./stage/viewport.js";
import { BonesPanel } from "./ui/bones-panel.js";
import { listenToCode, showCode } from "./ui/code-panel.js";
import { byId, input, isChecked, onChoice, onClick, radio } from "./ui/dom.js";
import { download, type Export, showExports } from "./ui/export-menu.js";
import { listenForKeys } from "./ui/keys.js";
import { lanesOf } from "./ui/lanes.js";
import { framing, listenToLens, showCamera } from "./ui/lens-panel.js";
import { clearNotices, hideProgress, showProblem, showProgress } from "./ui/notices.js";
import { listenForFiles } from "./ui/opening.js";
import { listenToSetup, showSetup } from "./ui/setup-panel.js";
import { Timeline } from "./ui/timeline.js";

/** Joins the session, the stage and the panels. */
export class ConverterPage {
  #frameRequested = false;
  #tasks = 0;

  readonly #redraw = (): void => {
    if (this.#frameRequested) return;
    this.#frameRequested = true;
    requestAnimationFrame((time) => this.#draw(time));
  };
  readonly #change = (changes: Partial<Setup>): void => {
    clearNotices();
    void this.#attempt("The change failed", () => this.#session.change(changes));
  };
  readonly #refit = coalesced(() => this.#attempt("The camera", () => this.#fitCamera()));

  readonly #jobs = new JobRunner(showProgress);
  readonly #clock = new Clock(this.#redraw);
  readonly #viewport = new Viewport(this.#clock, this.#redraw);
  readonly #timeline = new Timeline(this.#clock, this.#redraw);
  readonly #session: Session = new Session(this.#jobs, {
    show: (shown, previous) => this.#show(shown, previous),
    settle: () => this.#showPanels(),
    complain: (problem, mend) =>
      showProblem(problem, mend && (() => void this.#attempt(problem.name, mend))),
  });
  readonly #bones = new BonesPanel(this.#session, this.#change);

  async start(): Promise<void> {
    listenToSetup(this.#session, this.#clock, this.#change);
    listenForKeys(this.#clock, this.#viewport);
    listenForFiles((files) => this.#open(files));
    listenToLens(() =>
      this.#viewport.view === "camera" ? this.#setView("camera") : radio("view", "camera").click(),
    );
    listenToCode();
    onClick("cancel", () => this.#jobs.cancel());
    onChoice<View>("view", (view) => this.#setView(view));
    onChoice("layers", this.#redraw);
    onChoice("tab", (tab) => {
      for (const panel of document.querySelectorAll<HTMLElement>("[data-tab]"))
        panel.hidden = panel.dataset.tab !== tab;
    });
    for (const id of ["timeline", "layers"]) onChoice(id, () => this.#showCode());
    await this.#attempt("The built-in walk", () => this.#session.change({}));
  }

  /** The page is busy until every task is over, and a failure becomes a notice. */
  async #attempt(name: string, task: () => Promise<void>): Promise<void> {
    document.body.ariaBusy = String(++this.#tasks > 0);
    await task().catch((error) => this.#session.fail(name, error));
    if (--this.#tasks > 0) return;
    hideProgress();
    document.body.ariaBusy = "false";
  }

  #open(files: Promise<NamedFile[]>): void {
    clearNotices();
    void this.#attempt("The files", async () => this.#session.open(await files));
  }

  #draw(time: number): void {
    this.#clock.tick(time);
    try {
      this.#viewport.draw();
    } catch (error) {
      this.#clock.playing = false;
      this.#session.fail("This view cannot be drawn", error);
    }
    this.#timeline.draw();
    this.#frameRequested = false;
    if (this.#clock.playing) this.#redraw();
  }

  #show(shown: Shown, previous: Shown | undefined): void {
    const { setup, outcome } = shown;
    const clock = this.#clock;
    this.#viewport.show(shown);
    this.#timeline.show(lanesOf(outcome));
    clock.setLength(outcome.frameCount, outcome.frameTime);
    if (setup.motion !== previous?.setup.motion) {
      input("zoom").value = "0";
      clock.seek(0);
    }
    if (!previous) clock.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const isNew = (key: "motion" | "character"): boolean => setup[key] !== previous?.setup[key];
    if (isNew("motion") || isNew("character") || !outcome.result || !previous?.outcome.result)
      this.#viewport.frame();
    if (outcome.obstacle)
      showProblem({
        name: "The motion is not on the character",
        code: "",
        message: outcome.obstacle,
      });
    if (this.#viewport.view === "camera") void this.#refit();
  }

  #showPanels(): void {
    const { shown } = this.#session;
    showSetup(this.#session);
    this.#bones.show();
    if (!shown) return;
    for (const view of ["scene", "camera", "crowd"] as const) {
      Object.assign(radio("view", view), {
        disabled: !this.#viewport.offers(view),
        checked: view === this.#viewport.view,
      });
    }
    input("show-source").disabled = input("overlay").disabled = !this.#viewport.has("source");
    input("show-before").disabled = !this.#viewport.has("before");
    byId("framing").inert = !this.#viewport.offers("camera");
    showExports(shown, this.#viewport.offers("camera"), (format) =>
      this.#attempt("The export", () => this.#save(shown, format)),
    );
    this.#showCode();
  }

  #showCode(): void {
    const { shown } = this.#session;
    const { loops, speed } = this.#clock;
    if (shown)
      showCode(snippet(shown, { view: this.#viewport.view, framing: framing(), loops, speed }));
  }

  #setView(view: View): void {
    if (view === "camera" && this.#viewport.view !== view && !radio("tab", "code").checked)
      radio("tab", "camera").click();
    this.#viewport.view = view;
    this.#showCode();
    if (view === "camera") void this.#refit();
  }

  async #fitCamera(): Promise<void> {
    const { shown } = this.#session;
    if (!shown || !this.#viewport.offers("camera")) return;
    const camera = await this.#jobs.run("fit", shown.setup, framing());
    showCamera(camera);
    await this.#viewport.lookThrough(camera);
  }

  async #save({ setup }: Shown, format: Export): Promise<void> {
    clearNotices();
    if (format !== "camera") {
      const part = isChecked("part") ? this.#timeline.part : undefined;
      return download(
        `${stemOf(setup.motion)}.${format}`,
        await this.#jobs.run("encode", setup, format, part),
      );
    }
    const record = cameraToRecord(await this.#jobs.run("fit", setup, framing()));
    download("camera.json", new Blob([`${JSON.stringify(record, null, 2)}\n`]));
  }
}
