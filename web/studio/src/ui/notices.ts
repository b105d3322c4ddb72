import type { News } from "../arrivals.js";
import type { Problem, Reading } from "../model.js";
import { byId, element } from "./dom.js";
import { inPageWords } from "./wording.js";

const MENUS = {
  encoding: [
    "shift_jis",
    "gbk",
    "big5",
    "euc-kr",
    "windows-1252",
    "windows-1251",
    "utf-16le",
    "utf-16be",
  ],
  layout: [
    "humanml3d",
    "smpl",
    "smplh",
    "smplx",
    "h36m",
    "h36m32",
    "coco",
    "halpe",
    "body25",
    "openpose18",
    "mediapipe",
  ],
};

export function showProgress(label: string, share: number): void {
  byId("busy").hidden = false;
  byId("busy-label").textContent = label;
  byId<HTMLProgressElement>("progress").value = share;
}

export function hideProgress(): void {
  byId("busy").hidden = true;
}

export function clearNotices(): void {
  byId("notices").replaceChildren();
}

function button(label: string, action?: () => void): HTMLElement {
  const made = element("button", {}, label);
  made.onclick = (): void => {
    made.parentElement!.remove();
    action?.();
  };
  return made;
}

function show(kind: string, name: string, message: string, controls: HTMLElement[]): void {
  const text = element("p", {}, element("b", {}, name), message);
  const className = `notice ${kind}`;
  byId("notices").append(element("div", { className }, text, ...controls, button("Dismiss")));
}

/** A control for each option that the message asks for. */
function remedies(message: string, reopen: (reading: Reading) => void): HTMLElement[] {
  const asked = Object.entries(MENUS).filter(([option]) => message.includes(`--${option}`));
  const menus = asked.map(([option, values]) => {
    const title = `Choose the ${option}`;
    const choices = values.map((value) => new Option(value));
    const menu = element("select", { ariaLabel: title }, new Option(title, ""), ...choices);
    menu.onchange = (): void => {
      menu.parentElement!.remove();
      reopen({ [option]: menu.value });
    };
    return menu;
  });
  return message.includes("--repair") ? [button("Repair", () => reopen({ repair: true }))] : menus;
}

export function showProblem({ name, message }: Problem, reopen?: (reading: Reading) => void): void {
  show("problem", name, inPageWords(message), reopen ? remedies(message, reopen) : []);
}

export function showNews({ name, message, offer }: News, accept: () => void): void {
  show("news", name, message, offer ? [button("Use its character", accept)] : []);
}
