export { usePlayer } from "./use-player.js";
