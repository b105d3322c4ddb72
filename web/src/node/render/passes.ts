import * as fs from "node:fs";
import { posix } from "node:path";

import { sceneBoxRecord } from "../../core/boxes.js";
import type { Camera } from "../../core/camera.js";
import { cameraToRecord } from "../../core/camera-record.js";
import type { Warning } from "../../core/error.js";
import { writeNpz } from "../../core/numpy.js";
import { encodePng } from "../../render/images.js";
import { writing } from "../files.js";
import { BodyActor } from "./body-actor.js";
import { cameraAt, type CameraTrack, projectFrames, trackRecord } from "./camera-track.js";
import { measure } from "./cameras.js";
import { cocoRecord } from "./coco.js";
import { contactSheet } from "./contact-sheet.js";
import type { FrameJob } from "./frame.js";
import { FrameRecords } from "./frame-records.js";
import type { RenderJob } from "./job.js";
import { writeJsonRows } from "./json-rows.js";
import { layoutOf, MOTION_FILES, numbered, type ViewLayout } from "./layout.js";
import { metaRecord } from "./meta.js";
import { frameName, META } from "./staging.js";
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
  readonly #records: FrameRecords[];
  readonly #edgeDistance: number;

  constructor(
    private readonly renderJob: RenderJob,
    private readonly layout: ViewLayout,
    private readonly track: CameraTrack,
    joints: Float64Array[],
    isFirst: boolean,
  ) {
    const { cast, folder, staging, settings, backdrop } = renderJob;
    const { performances, frames } = cast;
    const withVertices = isFirst && settings.exportVertices;
    this.#job = {
      performances,
      frames,
      stage: backdrop ? { ...settings.stage, background: backdrop(track.camera) } : settings.stage,
      track,
      folder,
      pictures: layout.pictures.map((p) => ({
        ...p,
        folder: p.folder && staging.pathOf(p.folder),
      })),
      verticesFiles: withVertices
        ? joints.map((_, index) => staging.pathOf(numbered(MOTION_FILES.vertices, index)))
        : [],
      contactBox: isFirst ? settings.box : undefined,
      withVisibility: (layout.visibility ?? layout.coco) !== undefined,
      withBoxes: layout.boxes !== undefined,
      withMasks: layout.coco !== undefined,
    };
    const projected = joints.map((own) => projectFrames(own, frames, track));
    this.#edgeDistance = Math.min(...projected.map((own) => edgeDistance(own, track.camera)));
    this.#records = cast.actors.map(
      ({ figure }, index) =>
        new FrameRecords(this.#job, settings.fps, figure.joints, joints[index], projected[index]),
    );
  }

  /** A fitted camera keeps its margin; a given one may not. */
  warnings(): Warning[] {
    const { width, height, margin } = this.track.camera;
    const wanted = (margin ?? this.renderJob.settings.margin) * Math.min(width, height);
    if (this.layout.view.framing || this.#edgeDistance >= wanted - 1e-6) return [];
    const where =
      this.#edgeDistance < 0
        ? "leaves the image"
        : `comes within ${this.#edgeDistance.toFixed(1)} px of the edge, inside the ${wanted.toFixed(1)} px margin`;
    const message = `through ${this.layout.view.source ?? "the given camera"}, a joint ${where}.`;
    return [{ code: "outside-margin", message }];
  }

  async drawFrames(onFrame: () => void): Promise<void> {
    const { pool, staging, settings, folder } = this.renderJob;
    writing(folder, () => {
      for (const picture of this.#job.pictures) if (picture.folder) fs.mkdirSync(picture.folder);
      for (const file of this.#job.verticesFiles) fs.writeFileSync(file, "");
    });
    const format = { ...this.track.camera, fps: settings.fps, crf: settings.crf };
    const videos = this.layout.videos.map(({ variant, file }) => ({
      picture: variant.picture,
      video: new Video(staging.pathOf(file), format, variant.filter, settings.signal),
    }));
    try {
      for await (const result of pool.frames(this.#job)) {
        settings.signal?.throwIfAborted();
        result.characters.forEach((own, index) => this.#records[index].add(result.frame, own));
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

  #write(output: string, content: Uint8Array | string): void {
    fs.writeFileSync(this.renderJob.staging.pathOf(output), content);
  }

  #writeRows(output: string, record: Record<string, unknown>): void {
    writeJsonRows(this.renderJob.staging.pathOf(output), record);
  }

  #writeCharacter(index: number): void {
    const { layout, track } = this;
    const { cast, settings } = this.renderJob;
    const [actor, records, { frames }] = [cast.actors[index], this.#records[index], cast];
    const { vertexCount } = actor.renderer;
    const write = (output: string, record: Record<string, unknown>): void =>
      this.#writeRows(numbered(output, index), record);
    for (const { folder } of layout.results)
      write(posix.join(folder, "joints.json"), records.jointsRecord());
    if (layout.visibility) write(layout.visibility, records.visibilityRecord());
    if (layout.boxes) write(layout.boxes, records.boxesRecord());
    const { contactBox, verticesFiles } = this.#job;
    if (contactBox) write(MOTION_FILES.contact, records.contactRecord(contactBox, vertexCount));
    if (verticesFiles.length > 0) {
      const file = numbered(MOTION_FILES.vertices, index);
      const order = "frame,vertex,xyz; float32 LE; world metres";
      write(MOTION_FILES.verticesRecord, {
        frames,
        fps: settings.fps,
        vertexCount,
        file,
        layout: order,
      });
    }
    if (layout.smpl && actor instanceof BodyActor) {
      const { prepared, firstFrame } = cast.performances[index];
      const cameras = Array.from({ length: frames }, (_, frame) => cameraAt(track, frame));
      const members = actor.parameters(
        prepared as Parameters<BodyActor["show"]>[0],
        firstFrame,
        cameras,
      );
      this.#write(numbered(layout.smpl, index), writeNpz(members));
    }
  }

  writeRecords(): void {
    const { renderJob, track, layout } = this;
    const { cast, settings } = renderJob;
    const [{ camera }, { renderer, frames }, { view, coco }] = [track, cast, layout];
    renderer.setStage(this.#job.stage);
    if (layout.plate) this.#write(layout.plate, encodePng(renderer.draw(camera, "plate")));
    if (layout.sheet) {
      const picture = settings.members[0].isTextured ? "textured" : "skin";
      this.#write(layout.sheet, encodePng(contactSheet(cast, track, picture)));
    }
    if (layout.cameras) this.#writeRows(layout.cameras, trackRecord(track, frames, settings.fps));
    if (coco)
      this.#writeRows(
        coco.file,
        cocoRecord(
          this.#records,
          frames,
          camera,
          (frame) => `${coco.pictures}/${frameName(frame)}`,
        ),
      );
    for (const index of cast.actors.keys()) this.#writeCharacter(index);
    const { sceneBox } = settings.stage;
    const scene = sceneBox && indented({ ...sceneBoxRecord(sceneBox), studio: null });
    if (scene) this.#write(MOTION_FILES.scene, scene);

    const checks = {
      prepassVsRenderJointMaxM: Math.max(...this.#records.map(({ jointDrift }) => jointDrift)),
      minJointEdgeDistancePx: this.#edgeDistance,
      framingVerticesPerFrame: cast.actors.reduce(
        (sum, actor) => sum + actor.renderer.vertexCount,
        0,
      ),
    };
    const record = { ...cameraToRecord(camera), static: !track.poses, source: view.source };
    for (const { variant, folder } of layout.results) {
      const at = (name: string): string => posix.join(folder, name);
      if (scene) this.#write(at(MOTION_FILES.scene), scene);
      this.#write(at("camera.json"), indented(record));
      this.#write(at(META), indented(metaRecord(renderJob, { view, camera, checks }, variant)));
    }
  }
}

/** Writes all of a motion's files into its staging folder. */
export async function writeRender(renderJob: RenderJob): Promise<Warning[]> {
  const { cast, settings, source, sample, label, folder } = renderJob;
  const { joints, tracks } = await measure(cast, settings);
  const total = cast.frames * tracks.length;
  const warnings: Warning[] = [];
  let done = 0;
  for (const [index, view] of settings.views.entries()) {
    const pass = new Pass(renderJob, layoutOf(view, settings), tracks[index], joints, index === 0);
    await pass.drawFrames(() => {
      done++;
      settings.onProgress?.({ motion: sample ? label : source.path, done, total });
    });
    writing(folder, () => pass.writeRecords());
    warnings.push(...pass.warnings());
  }
  return warnings;
}
