import { init as initBodies } from "../../body/native.js";
import { init as initPlay } from "../../play/on-core.js";
import { init } from "../../render/native.js";
import { Renderer } from "../../render/renderer.js";
import type { Actor, ActorData } from "./actor.js";
import { BodyActor } from "./body-actor.js";
import { CozyClayActor } from "./cozyclay-actor.js";
import { figureOf } from "./figure.js";
import { MixamoActor } from "./mixamo-actor.js";
import { SkinnedActor } from "./skinned-actor.js";

export async function createActor(data: ActorData): Promise<Actor> {
  await init();
  if ("bodyFolder" in data) {
    await initBodies();
    return new BodyActor(data.bodyFolder);
  }
  await initPlay();
  const { character, isMannequin } = data;
  const figure = figureOf(character);
  const renderer = new Renderer(character, { boneMap: character.boneMap });
  // A rig archive brings CozyClay's own tables, and the mannequin has a take's proportions.
  if (character.posing ?? (isMannequin && figure.suitsCozyClay))
    return new CozyClayActor(character, figure, renderer);
  return new (figure.suitsCozyClay ? MixamoActor : SkinnedActor)(character, figure, renderer);
}
