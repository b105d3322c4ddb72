import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import { Player } from "marrow-motion/three";
import { AnimationMixer, Scene } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { assertClose } from "../../tests/support/assertions.mjs";
import { FRAME, loadXBot } from "../../tests/support/gaits.mjs";
import { meshesOf } from "../../tests/support/oracle.mjs";
import { median, printRatio, printRow, race } from "./measure.mjs";

const COUNT = 100;
const PEER = "`AnimationMixer`";

/** A frame of 100 copies, as far as the matrices that a renderer uploads. */
function frameOf(body, drive) {
  const scene = new Scene();
  const drivers = Array.from({ length: COUNT }, (_, i) => {
    const copy = clone(body);
    copy.position.x = i / 10;
    scene.add(copy);
    const driver = drive(copy);
    driver.update(i * 0.007);
    return driver;
  });
  const skeletons = [...new Set(meshesOf(scene).map((mesh) => mesh.skeleton))];
  const frame = () => {
    for (const driver of drivers) driver.update(FRAME);
    scene.updateMatrixWorld();
    for (const skeleton of skeletons) skeleton.update();
  };
  frame();
  return { frame, matrices: skeletons.flatMap(({ boneMatrices }) => [...boneMatrices]) };
}

function benchPlaying(body, clips, weights, direct) {
  const mixing = (root) => {
    const mixer = new AnimationMixer(root);
    clips.forEach((clip, i) => mixer.clipAction(clip).setEffectiveWeight(weights[i]).play());
    return mixer;
  };
  const playing = (root) => {
    const player = new Player(root, { direct });
    player.mix(clips, { weights });
    return player;
  };
  const sides = [mixing, playing].map((drive) => frameOf(body, drive));
  for (const { matrices } of sides) assertClose(matrices, sides[0].matrices, 1e-4);
  const what = `${clips.length === 1 ? "one clip" : "three clips"}${direct ? ", `direct`" : ""}`;
  const times = race(sides.map(({ frame }) => frame));
  printRatio(`\`Player\`: ${COUNT} X Bots, ${what}`, PEER, ...times, direct ? 10 : 1.8);
}

function benchSpawning() {
  const script = fileURLToPath(new URL("player-spawn.mjs", import.meta.url));
  const spawn = (side) =>
    JSON.parse(execFileSync(process.execPath, ["--expose-gc", script, side], { encoding: "utf8" }));
  const runs = Array.from({ length: 5 }, () => ["mixer", "player"].map(spawn));
  const medians = (key) => [0, 1].map((side) => median(runs.map((run) => run[side][key])));
  printRatio(`Spawn ${COUNT} X Bots with seven clips each`, PEER, ...medians("ms"), 1);
  const [peer, own] = medians("bytes");
  const cells = [peer, own].map((bytes) => `${(bytes / 1e6).toFixed(1)} MB`);
  const verdict = own > peer ? "1× MISSED" : "1×";
  printRow("The same: memory kept", PEER, ...cells, `${(peer / own).toFixed(1)}×`, verdict);
}

export async function run() {
  const { body, clips } = await loadXBot();
  for (const direct of [false, true]) {
    benchPlaying(body, [clips.walk], [1], direct);
    benchPlaying(body, [clips.idle, clips.walk, clips.run], [0.2, 0.5, 0.3], direct);
  }
  benchSpawning();
}
