import type { Problem } from "../model.js";
import { byId, element } from "./dom.js";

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

export function showProblem({ name, message }: Problem, repair?: () => void): void {
  const notice = element(
    "div",
    { className: "notice" },
    element("p", {}, element("b", {}, name), message),
  );
  const button = (label: string, action?: () => void): HTMLElement => {
    const onclick = (): void => {
      notice.remove();
      action?.();
    };
    return element("button", { onclick }, label);
  };
  notice.append(...(repair ? [button("Repair", repair)] : []), button("Dismiss"));
  byId("notices").append(notice);
}
