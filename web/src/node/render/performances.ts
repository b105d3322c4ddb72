// Motions, made ready for the actors of one render.
import { retimeClip } from "../../core/clip.js";
import { distinctWarnings, type Warning } from "../../core/error.js";
import type { Clip } from "../../core/model.js";
import { morphWeightsOn } from "../../core/morphs.js";
import { pickClip } from "../../io/pick-clip.js";
import { namingFile } from "../files.js";
import { openBytes, withoutTextureWarnings } from "../open-file.js";
import type { Actor, ActorData, PreparedMotion } from "./actor.js";
import type { MorphRows, Performance } from "./cast.js";
import type { Settings } from "./settings.js";
import { spacedOut } from "./spacing.js";
import type { Booked } from "./troupe.js";

function morphRowsOf(data: ActorData, clip: Clip, fps: number): MorphRows | undefined {
  if (!("character" in data) || !data.character.morphs?.length) return;
  const rest = Float32Array.from(data.character.morphs, ({ restWeight }) => restWeight);
  const played = clip.morphTracks?.length ? retimeClip(clip, fps) : clip;
  return { rest, tracks: morphWeightsOn(played, data.character).weights };
}

/** Moves it, so that a later frame stands where its first did. */
function startingAt(actor: Actor, prepared: PreparedMotion, frame: number): PreparedMotion {
  if (frame === 0) return prepared;
  const [[x, , z], [laterX, , laterZ]] = [actor.show(prepared, 0), actor.show(prepared, frame)];
  return actor.shifted(prepared, x - laterX, z - laterZ);
}

/** The render is as long as its shortest motion. */
export async function performancesOf(
  booked: Booked[],
  motions: { path: string; bytes: Uint8Array }[],
  settings: Settings,
): Promise<{ performances: Performance[]; frames: number; warnings: Warning[] }> {
  const warnings: Warning[] = [];
  const whole: Omit<Performance, "firstFrame">[] = [];
  for (const [index, { key, actor, subject }] of booked.entries()) {
    const [{ path, bytes }, { clip: choice, transform }] = [
      motions[index],
      settings.members[index],
    ];
    const opened = await openBytes(path, bytes, settings.source);
    const { prepared, morphs } = namingFile(path, () => {
      const clip = pickClip(opened, choice);
      return {
        prepared: actor.prepare({ clip, take: opened.take }, { ...settings, transform }),
        morphs: morphRowsOf(subject.actorData, clip, settings.fps),
      };
    });
    whole.push({ key, prepared, morphs });
    warnings.push(
      ...subject.warnings,
      ...withoutTextureWarnings(opened.warnings),
      ...prepared.warnings,
    );
  }
  const frames = Math.min(
    settings.frames ?? Infinity,
    ...whole.map(({ prepared }) => prepared.frames),
  );
  const performances = whole.map(({ prepared, ...rest }, index) => {
    const firstFrame = Math.round(settings.members[index].phase * (prepared.frames - frames));
    return { ...rest, firstFrame, prepared: startingAt(booked[index].actor, prepared, firstFrame) };
  });
  const [actors, yields] = [
    booked.map(({ actor }) => actor),
    settings.members.map(({ apart }) => apart),
  ];
  return {
    performances: spacedOut(actors, performances, yields, frames),
    frames,
    warnings: distinctWarnings(warnings),
  };
}
