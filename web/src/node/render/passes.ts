import * as fs from "node:fs";
import { posix } from "node:path";

import { sceneBoxRecord } from "../../core/boxes.js";
import { type Camera, projectPoints } from "../../core/camera.js";
import { cameraToRecord } from "../../core/camera-record.js";
import type { Warning } from "../../core/error.js";
import { encodePng } from "../../render/images.js";
import { writing } from "../files.js";
import { measure } from "./cameras.js";
import { contactSheet } from "./contact-sheet.js";
import type { FrameJob } from "./frame.js";
import { FrameRecords } from "./frame-records.js";
import type { RenderJob } from "./job.js";
import { writeJsonRows } from "./json-rows.js";
import { layoutOf, MOTION_FILES, type ViewLayout } from "./layout.js";
import { metaRecord } from "./meta.js";
import { META } from "./staging.js";
import { Video } from "./video.js";

const indented = (record: object): string => `${JSON.stringify(record, null, "\t")}\n`;

/** Minus infinity for a joint behind the camera. */
function edgeDistance(projected: ArrayLike<number>, { width, height }: Camera): number {
  let least = Infinity;
  for (let at = 0; at < projected.length; at += 3) {
    const [u, v, depth] = [projected[at], projected[at + 1], projected[at + 2]];
    least = Math.min(least, depth > 0 ? Math.min(u, v, width - u, height - v) : -Infinity);
  }
  return least;
}

/** One camera's pass over the frames. The first also does what no camera affects. */
class Pass {
  readonly #job: FrameJob;
  readonly #records: FrameRecords;
  readonly #edgeDistance: number;

  constructor(
    private readonly renderJob: RenderJob,
    private readonly layout: ViewLayout,
    private readonly camera: Camera,
    joints: Float64Array,
    isFirst: boolean,
  ) {
    const { prepared, folder, staging, settings, actor } = renderJob;
    const withVertices = isFirst && settings.exportVertices;
    this.#job = {
      prepared,
      camera,
      folder,
      pictures: layout.pictures.map((p) => ({
        ...p,
        folder: p.folder && staging.pathOf(p.folder),
      })),
      verticesFile: withVertices ? staging.pathOf(MOTION_FILES.vertices) : undefined,
      contactBox: isFirst ? settings.box : undefined,
      withVisibility: layout.visibility !== undefined,
      withBoxes: layout.boxes !== undefined,
    };
    const projected = projectPoints(joints, camera);
    this.#edgeDistance = edgeDistance(projected, camera);
    this.#records = new FrameRecords(
      this.#job,
      settings.fps,
      actor.figure.joints,
      joints,
      projected,
    );
  }

  /** A fitted camera keeps its margin; a given one may not. */
  warnings(): Warning[] {
    const { width, height, margin } = this.camera;
    const wanted = (margin ?? this.renderJob.settings.margin) * Math.min(width, height);
    if (!this.layout.view.given || this.#edgeDistance >= wanted - 1e-6) return [];
    const where =
      this.#edgeDistance < 0
        ? "leaves the image"
        : `comes within ${this.#edgeDistance.toFixed(1)} px of the edge, inside the ${wanted.toFixed(1)} px margin`;
    const message = `through ${this.layout.view.source ?? "the given camera"}, a joint ${where}.`;
    return [{ code: "outside-margin", message }];
  }

  async drawFrames(onFrame: () => void): Promise<void> {
    const { pool, prepared, staging, settings, folder } = this.renderJob;
    writing(folder, () => {
      for (const picture of this.#job.pictures) if (picture.folder) fs.mkdirSync(picture.folder);
      if (this.#job.verticesFile) fs.writeFileSync(this.#job.verticesFile, "");
    });
    const format = { ...this.camera, fps: settings.fps, crf: settings.crf };
    const videos = this.layout.videos.map(({ variant, file }) => ({
      picture: variant.picture,
      video: new Video(staging.pathOf(file), format, variant.filter, settings.signal),
    }));
    try {
      for await (const result of pool.frames(this.#job, prepared.frames)) {
        settings.signal?.throwIfAborted();
        this.#records.add(result);
        await Promise.all(
          videos.map(({ picture, video }) => video.write(result.pixels[picture] as Uint8Array)),
        );
        onFrame();
      }
      await Promise.all(videos.map(({ video }) => video.finish()));
    } finally {
      await Promise.all(videos.map(({ video }) => video.abandon()));
    }
  }

  writeRecords(): void {
    const { renderJob, camera, layout } = this;
    const { staging, actor, prepared, settings } = renderJob;
    const { renderer } = actor;
    const write = (output: string, content: Uint8Array | string): void =>
      fs.writeFileSync(staging.pathOf(output), content);
    const writeRows = (output: string, record: Record<string, unknown>): void =>
      writeJsonRows(staging.pathOf(output), record);

    if (layout.plate) write(layout.plate, encodePng(renderer.draw(camera, "plate")));
    if (layout.sheet) write(layout.sheet, encodePng(contactSheet(actor, prepared, camera)));
    if (layout.visibility) writeRows(layout.visibility, this.#records.visibilityRecord());
    if (layout.boxes) writeRows(layout.boxes, this.#records.boxesRecord());
    const { vertexCount } = renderer;
    if (this.#job.contactBox) {
      writeRows(
        MOTION_FILES.contact,
        this.#records.contactRecord(this.#job.contactBox, vertexCount),
      );
    }
    if (this.#job.verticesFile) {
      const file = MOTION_FILES.vertices;
      const order = "frame,vertex,xyz; float32 LE; world metres";
      const record = {
        frames: prepared.frames,
        fps: settings.fps,
        vertexCount,
        file,
        layout: order,
      };
      writeRows(MOTION_FILES.verticesRecord, record);
    }
    const scene =
      settings.sceneBox && indented({ ...sceneBoxRecord(settings.sceneBox), studio: null });
    if (scene) write(MOTION_FILES.scene, scene);

    const checks = {
      prepassVsRenderJointMaxM: this.#records.jointDrift,
      minJointEdgeDistancePx: this.#edgeDistance,
      framingVerticesPerFrame: vertexCount,
    };
    const { view } = layout;
    for (const { variant, folder } of layout.results) {
      const at = (name: string): string => posix.join(folder, name);
      if (scene) write(at(MOTION_FILES.scene), scene);
      write(at("camera.json"), indented({ ...cameraToRecord(camera), source: view.source }));
      writeRows(at("joints.json"), this.#records.jointsRecord());
      write(at(META), indented(metaRecord(renderJob, { view, camera, checks }, variant)));
    }
  }
}

/** Writes all of a motion's files into its staging folder. */
export async function writeRender(renderJob: RenderJob): Promise<Warning[]> {
  const { actor, prepared, settings, source, folder } = renderJob;
  const { joints, cameras } = await measure(actor, prepared, settings);
  const total = prepared.frames * cameras.length;
  const warnings: Warning[] = [];
  let done = 0;
  for (const [index, view] of settings.views.entries()) {
    const pass = new Pass(renderJob, layoutOf(view, settings), cameras[index], joints, index === 0);
    await pass.drawFrames(() => {
      done++;
      settings.onProgress?.({ motion: source.path, done, total });
    });
    writing(folder, () => pass.writeRecords());
    warnings.push(...pass.warnings());
  }
  return warnings;
}
