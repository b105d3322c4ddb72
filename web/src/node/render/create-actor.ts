import { init as initBodies } from "../../body/native.js";
import { init as initPlay } from "../../play/on-core.js";
import { init } from "../../render/native.js";
import type { Actor, ActorData } from "./actor.js";
import { BodyActor } from "./body-actor.js";
import { CozyClayActor } from "./cozyclay-actor.js";
import { figureOf } from "./figure.js";
import { SkinnedActor } from "./skinned-actor.js";

export async function createActor(data: ActorData): Promise<Actor> {
  await init();
  if ("bodyFolder" in data) {
    await initBodies();
    return new BodyActor(data.bodyFolder);
  }
  const { character } = data;
  const [figure, options] = [figureOf(character), { boneMap: character.boneMap }];
  // A rig archive brings CozyClay's own tables.
  if (character.posing ?? figure.suitsCozyClay)
    return new CozyClayActor(character, figure, options);
  await initPlay();
  return new SkinnedActor(character, figure, options);
}
