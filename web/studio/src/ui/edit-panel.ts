// The chosen clip's name, trim and edits.
import type { ListedClip, Part } from "../model.js";
import type { Session } from "../session.js";
import { byId, input, isChecked, onChoice, select } from "./dom.js";

/** A trim with one end moved to a frame. It keeps two frames, and is absent where it keeps all. */
export function movedTrim({ wanted, shown }: Session, end: 0 | 1, frame: number): Part | undefined {
  const { frameCount } = shown!.outcome;
  let [first, after] = wanted.clip.trim ?? [0, frameCount];
  if (end === 0) first = Math.max(0, Math.min(Math.round(frame) || 0, after - 2));
  else after = Math.min(frameCount, Math.max(Math.round(frame) + 1, first + 2)) || frameCount;
  return after - first === frameCount ? undefined : [first, after];
}

export function listenToEdits(
  session: Session,
  edit: (changes: Partial<ListedClip>) => void,
  trim: (end: 0 | 1, frame: number) => void,
): void {
  onChoice("name", (typed) => {
    const name = typed.trim();
    const { motion } = session.wanted.clip;
    const isTaken = session.clips.some((other) => other.name === name && other.motion !== motion);
    if (name && !isTaken) return edit({ name });
    session.fail(name || "The name", new Error("each clip needs a name of its own."));
    showEdits(session);
  });
  onChoice("first-frame", () => trim(0, input("first-frame").valueAsNumber));
  onChoice("last-frame", () => trim(1, input("last-frame").valueAsNumber));
  const editsNow = (): ListedClip["edits"] => {
    const on = [
      ...["mirror", "loop"].filter((id) => isChecked(`edit-${id}`)),
      select("travel").value,
    ];
    return Object.fromEntries(on.filter(Boolean).map((name) => [name, true]));
  };
  for (const id of ["edit-mirror", "edit-loop", "travel"])
    onChoice(id, () => edit({ edits: editsNow() }));
}

export function showEdits({ wanted: { clip }, shown }: Session): void {
  const { name, trim, edits } = clip;
  input("name").value = name;
  if (!shown) return;
  const { frameCount, played, speed } = shown.outcome;
  const [first, end] = trim ?? [0, frameCount];
  Object.assign(input("first-frame"), { value: first, max: frameCount - 1 });
  Object.assign(input("last-frame"), { value: end - 1, max: frameCount - 1 });
  input("edit-mirror").checked = edits.mirror === true;
  input("edit-loop").checked = edits.loop === true;
  select("travel").value = edits.inPlace ? "inPlace" : edits.rootMotion ? "rootMotion" : "";
  const notes = [
    edits.loop ? `The cycle is frames ${played[0]} to ${played[1] - 1}.` : "",
    speed === undefined ? "" : `Move it at ${speed.toFixed(2)} m/s.`,
  ];
  byId("edit-note").textContent = notes.join(" ").trim();
}
