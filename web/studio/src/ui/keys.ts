import type { Clock } from "../clock.js";
import type { Viewport } from "../stage/viewport.js";
import { byId, element, radio, select } from "./dom.js";

const TURN_RADIANS = 0.12;
const ZOOM_FACTOR = 1.12;
const POINTED_AT = "select, button, [type=checkbox], [type=radio], [type=range]";

type Shortcut = [
  keys: string,
  meaning: string,
  actions: Record<string, (event: KeyboardEvent) => unknown>,
];

function changeSpeed(steps: number): void {
  const menu = select("speed");
  menu.selectedIndex = Math.max(0, Math.min(menu.selectedIndex + steps, menu.length - 1));
  menu.dispatchEvent(new Event("change", { bubbles: true }));
}

function shortcuts(clock: Clock, viewport: Viewport): Shortcut[] {
  const click = (id: string) => () => byId(id).click();
  const view = (name: string) => () => radio("view", name).click();
  const step = (frames: number) => (event: KeyboardEvent) =>
    clock.step(frames * (event.shiftKey ? 10 : 1));
  const orbit =
    (across: number, down: number, zoom = 1) =>
    () =>
      viewport.stage.orbit(across * TURN_RADIANS, down * TURN_RADIANS, zoom);
  return [
    ["Space", "Play or pause", { " ": click("play") }],
    ["← →", "Step a frame, or ten with Shift", { arrowleft: step(-1), arrowright: step(1) }],
    ["Home End", "First or last frame", { home: step(-Infinity), end: step(Infinity) }],
    ["L", "Repeat", { l: click("loop") }],
    [", .", "Slower or faster", { ",": () => changeSpeed(-1), ".": () => changeSpeed(1) }],
    ["W A S D", "Orbit", { w: orbit(0, -1), a: orbit(-1, 0), s: orbit(0, 1), d: orbit(1, 0) }],
    ["Q E", "Move out or in", { q: orbit(0, 0, ZOOM_FACTOR), e: orbit(0, 0, 1 / ZOOM_FACTOR) }],
    ["F", "Frame the subject", { f: () => viewport.frame() }],
    ["K", "The source's skeleton", { k: click("show-source") }],
    ["B", "Before clean-up", { b: click("show-before") }],
    ["1 2 3", "Scene, camera or crowd", { 1: view("scene"), 2: view("camera"), 3: view("crowd") }],
    ["O", "Open files", { o: click("open") }],
    ["?", "This list", { "?": click("help") }],
  ];
}

/** Whether the control that has the focus has its own use for a key. */
function takesKey(control: Element, key: string): boolean {
  if (control.matches("select, [type=number], [type=text]")) return true;
  if (key === " ") return control.matches("button, [type=checkbox]");
  return key.length > 1 && control.matches("pre, [type=radio], [type=range]:not(#scrub)");
}

export function listenForKeys(clock: Clock, viewport: Viewport): void {
  const list = shortcuts(clock, viewport);
  const actions = new Map(list.flatMap(([, , byKey]) => Object.entries(byKey)));
  byId("key-list").append(
    ...list.flatMap(([keys, meaning]) => [element("dt", {}, keys), element("dd", {}, meaning)]),
  );
  // A control that the mouse has used would otherwise keep the keys, and be changed by them.
  let isPointing = false;
  addEventListener("pointerdown", () => (isPointing = true));
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const control = event.target as HTMLElement;
    if (key === "tab") isPointing = false;
    const isLetGo = isPointing && control.matches(POINTED_AT);
    if (isLetGo) control.blur();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (isLetGo && /^(.|arrow.*|page.*|enter)$/.test(key)) event.preventDefault();
    const action = actions.get(key);
    if (!action) return;
    if (!isLetGo && takesKey(control, key)) return;
    event.preventDefault();
    action(event);
  });
}
