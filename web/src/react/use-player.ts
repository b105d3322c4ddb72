import { useFrame } from "@react-three/fiber";
import { type RefObject, useEffect, useRef, useState } from "react";
import type { Object3D } from "three";

import { core } from "../core/native.js";
import { known } from "../core/options.js";
import { init } from "../play/on-core.js";
import { Player, type PlayerOptions } from "../three/player.js";

interface Held {
  player: Player;
  direct: boolean;
  isGone?: boolean;
}

let loading: Promise<unknown> | undefined;
let failure: unknown;

// StrictMode and Fast Refresh run a clean-up and its effect back to back, and a component's own
// clean-ups may still use its player. So one that is let go lasts until the commit ends.
const released = new Set<Held>();

function disposeReleased(root?: Object3D): void {
  for (const held of released) {
    if (root && root !== held.player.root) continue;
    released.delete(held);
    held.isGone = true;
    held.player.dispose();
  }
}

function suspendUntilLoaded(): void {
  if (core.started) return;
  // eslint-disable-next-line @typescript-eslint/only-throw-error -- React 18 has no `use`.
  throw failure ?? (loading ??= init().catch((error: unknown) => (failure = error)));
}

/**
 * A `Player` for an object, or for a ref to one, that is updated on every frame and disposed of with
 * the component. It suspends while the wasm loads, and is null until the object has been mounted.
 */
export function usePlayer(
  root: Object3D | RefObject<Object3D | null | undefined> | null | undefined,
  options: PlayerOptions = {},
): Player | null {
  suspendUntilLoaded();
  const direct = Boolean(known(options, { direct: 1 }).direct);
  const [shown, show] = useState<Held | null>(null);
  const latest = useRef<Held | null>(null);
  const object = (): Object3D | null | undefined =>
    root && "current" in root ? root.current : root;
  const suits = (held: Held | null): held is Held =>
    held !== null && !held.isGone && held.player.root === object() && held.direct === direct;

  // After every render, since a ref changes without one of its own.
  useEffect(() => {
    const [last, target] = [latest.current, object()];
    if (suits(last) || !(last ?? target)) return;
    // The new player must find its object at rest.
    if (target) disposeReleased(target);
    if (latest.current?.player.root === target) latest.current?.player.dispose();
    show((latest.current = target ? { player: new Player(target, { direct }), direct } : null));
  });
  useEffect(() => {
    if (!shown) return;
    released.delete(shown);
    return () => {
      released.add(shown);
      queueMicrotask(disposeReleased);
    };
  }, [shown]);
  useFrame((_, seconds) => {
    if (!latest.current?.isGone) latest.current?.player.update(seconds);
  });
  return suits(shown) ? shown.player : null;
}
