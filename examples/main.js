import { Timer } from "three";

import * as clips from "./clips.js";
import * as crowd from "./crowd.js";
import * as game from "./game.js";
import * as live from "./live.js";
import * as picking from "./picking.js";
import * as player from "./player.js";
import { createStage } from "./stage.js";

const [name, ...flags] = new URLSearchParams(location.search).keys();
const example = { clips, crowd, game, live, picking, player }[name] ?? game;
document.querySelector("p").textContent = example.caption;

const stage = await createStage(flags.includes("webgpu") ? {} : undefined);
const { update } = await example.start(stage);
const timer = new Timer();
stage.renderer.setAnimationLoop(() => {
  update(Math.min(timer.update().getDelta(), 0.1));
  stage.renderer.render(stage.scene, stage.camera);
});
