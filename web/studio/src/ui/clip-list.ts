import type { ListedClip, Motion } from "../model.js";
import type { Session } from "../session.js";
import { byId, element } from "./dom.js";

/** The clips that are open, of which one is on the stage. */
export class ClipList {
  // Rows are kept, so that the one with the focus keeps it.
  readonly #rows = new WeakMap<Motion, HTMLElement>();

  constructor(
    private readonly session: Session,
    private readonly choose: (clip: ListedClip) => void,
    private readonly remove: (clip: ListedClip) => void,
  ) {}

  show(): void {
    const { clips, wanted } = this.session;
    const list = byId("clips");
    const rows = clips.map(({ name, motion }) => {
      const row = this.#rows.get(motion) ?? this.#addRow(motion);
      const isChosen = motion === wanted.clip.motion;
      Object.assign(row.querySelector("input")!, { checked: isChosen, ariaLabel: name });
      row.querySelector("b")!.textContent = name;
      row.querySelector("button")!.ariaLabel = `Remove ${name}`;
      return row;
    });
    if (rows.length !== list.children.length || rows.some((row, i) => row !== list.children[i]))
      list.replaceChildren(...rows);
    const chosen = this.#rows.get(wanted.clip.motion);
    if (!chosen) return;
    const lowest = chosen.offsetTop + chosen.offsetHeight - list.clientHeight;
    list.scrollTop = Math.max(lowest, Math.min(list.scrollTop, chosen.offsetTop));
  }

  #addRow(motion: Motion): HTMLElement {
    const clip = (): ListedClip => this.session.clips.find((each) => each.motion === motion)!;
    const onchange = (): void => this.choose(clip());
    const onclick = (): void => this.remove(clip());
    const row = element(
      "li",
      {},
      element(
        "label",
        {},
        element("input", { type: "radio", name: "clip", onchange }),
        element("b"),
        element("span", {}, motion.name),
      ),
      element("button", { className: "icon", onclick, hidden: motion.kind === "built-in" }, "×"),
    );
    this.#rows.set(motion, row);
    return row;
  }
}
