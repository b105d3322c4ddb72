import { cameraToRecord, MarrowError } from "marrow-motion";

import { Clock } from "./clock.js";
import { coalesced, JobRunner } from "./jobs.js";
import type { ListedClip, NamedFile, Setup } from "./model.js";
import { Session, type Shown } from "./session.js";
import { snippet } from "./snippet.js";
import { type View, Viewport } from "./stage/viewport.js";
import { BonesPanel } from "./ui/bones-panel.js";
import { ClipList } from "./ui/clip-list.js";
import { listenToCode, showCode } from "./ui/code-panel.js";
import { byId, input, onChoice, onClick, radio } from "./ui/dom.js";
import { listenToEdits, movedTrim, showEdits } from "./ui/edit-panel.js";
import { download, ExportMenu } from "./ui/export-menu.js";
import { listenForKeys } from "./ui/keys.js";
import { lanesOf } from "./ui/lanes.js";
import { framing, listenToLens, showCamera } from "./ui/lens-panel.js";
import { clearNotices, hideProgress, showNews, showProblem, showProgress } from "./ui/notices.js";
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
  readonly #change = (changes: Partial<Setup>): void =>
    this.#act(() => this.#session.change(changes));
  readonly #edit = (changes: Partial<ListedClip>): void =>
    this.#act(() => this.#session.edit(changes));
  readonly #trim = (end: 0 | 1, frame: number): void => {
    const trim = movedTrim(this.#session, end, frame);
    this.#clock.playing = false;
    this.#act(async () => {
      const converted = this.#session.edit({ trim });
      this.#showTrim();
      await converted;
      this.#clock.seek(end === 0 ? 0 : Infinity);
    });
  };
  readonly #refit = coalesced(() => this.#attempt("The camera", () => this.#fitCamera()));

  readonly #jobs = new JobRunner(showProgress);
  readonly #clock = new Clock(this.#redraw);
  readonly #viewport = new Viewport(this.#clock, this.#redraw);
  readonly #timeline = new Timeline(this.#clock, this.#redraw, this.#trim);
  readonly #session: Session = new Session(this.#jobs, {
    show: (shown, previous) => this.#show(shown, previous),
    settle: () => this.#showPanels(),
    tell: (news) => showNews(news, () => this.#change({ character: news.offer! })),
    complain: (problem, reopen) =>
      showProblem(
        problem,
        reopen && ((reading) => void this.#attempt(problem.name, () => reopen(reading))),
      ),
  });
  readonly #bones = new BonesPanel(this.#session, this.#change);
  readonly #list = new ClipList(
    this.#session,
    (clip) => this.#change({ clip }),
    (clip) => this.#act(() => this.#session.remove(clip)),
  );
  readonly #exports = new ExportMenu(this.#session, {
    attempt: (task) => void this.#attempt("The export", task),
    encode: (order) => this.#jobs.run("encode", order),
    saveCamera: () => this.#saveCamera(),
    reorder: () => this.#showCode(),
  });

  async start(): Promise<void> {
    onChoice("character", (at) =>
      this.#change({ character: this.#session.characters[Number(at)] }),
    );
    listenToSetup(this.#session, this.#clock, this.#edit);
    listenToEdits(this.#session, this.#edit, this.#trim);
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

  #act(change: () => Promise<void>): void {
    clearNotices();
    void this.#attempt("The change failed", change);
  }

  #open(files: Promise<NamedFile[]>): void {
    clearNotices();
    void this.#attempt("The files", async () => this.#session.open(await files));
  }

  #draw(time: number): void {
    this.#clock.tick(time);
    try {
      this.#viewport.draw();
    } catch (cause) {
      this.#clock.playing = false;
      const error = new Error("the browser's graphics refused it. Try another view.", { cause });
      this.#session.fail("This view cannot be drawn", cause instanceof MarrowError ? cause : error);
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
    showCamera(undefined);
    clock.setLength(outcome);
    const isNewClip = setup.clip.motion !== previous?.setup.clip.motion;
    if (isNewClip) {
      input("zoom").value = "0";
      clock.seek(0);
    }
    if (!previous) clock.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const isNew = isNewClip || setup.character !== previous?.setup.character;
    if (isNew || !outcome.result !== !previous?.outcome.result) this.#viewport.frame();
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
    this.#list.show();
    showSetup(this.#session);
    showEdits(this.#session);
    this.#showTrim();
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
    this.#exports.show(shown, this.#viewport.offers("camera"));
    this.#showCode();
  }

  #showTrim(): void {
    const { wanted, shown } = this.#session;
    this.#timeline.trim =
      shown?.outcome.source && (wanted.clip.trim ?? [0, shown.outcome.frameCount]);
  }

  #showCode(): void {
    const { shown } = this.#session;
    if (shown) showCode(snippet(this.#exports.order, shown));
  }

  #setView(view: View): void {
    if (view === "camera" && this.#viewport.view !== view && !radio("tab", "code").checked)
      radio("tab", "camera").click();
    this.#viewport.view = view;
    if (view === "camera") void this.#refit();
  }

  async #fitCamera(): Promise<void> {
    const { shown } = this.#session;
    if (!shown || !this.#viewport.offers("camera")) return;
    try {
      const camera = await this.#jobs.run("fit", shown.setup, framing());
      await this.#viewport.lookThrough(camera, shown);
      if (shown === this.#session.shown) showCamera(camera);
    } catch (error) {
      // The last camera was fitted to something else.
      showCamera(undefined);
      this.#viewport.forgetCamera();
      radio("view", "scene").click();
      throw error;
    }
  }

  async #saveCamera(): Promise<void> {
    const { wanted, shown } = this.#session;
    const camera = await this.#jobs.run("fit", wanted, framing());
    // It is fitted in metres, and a glTF keeps its own units.
    const scale = 1 / (shown?.outcome.target?.metresPerFileUnit ?? 1);
    const { position, near, far } = cameraToRecord(camera);
    const { x, y, z } = position;
    const record = cameraToRecord({
      ...camera,
      position: { x: x * scale, y: y * scale, z: z * scale },
      near: near * scale,
      far: far * scale,
    });
    download("camera.json", new Blob([`${JSON.stringify(record, null, 2)}\n`]));
  }
}
