import type { Camera, FramingOptions } from "marrow-motion";

import { byId, input, select } from "./dom.js";

const SLIDERS = ["fMm", "azimuthDeg", "elevationDeg", "margin"];
const LIMITS: Record<Camera["bindingAxis"], string> = {
  x: "The picture's width keeps it from coming closer.",
  y: "The picture's height keeps it from coming closer.",
  depth: "It is as near to the body as it may come.",
  given: "",
};

export function framing(): FramingOptions {
  const [width, height] = select("picture").value.split("x").map(Number);
  const [fMm, azimuthDeg, elevationDeg, percent] = SLIDERS.map((id) => input(id).valueAsNumber);
  return { width, height, fMm, azimuthDeg, elevationDeg, margin: percent / 100 };
}

export function listenToLens(onChange: () => void): void {
  const showValues = (): void => {
    for (const id of SLIDERS) {
      const reading = input(id).nextElementSibling as HTMLElement;
      reading.textContent = input(id).value + reading.dataset.unit;
    }
  };
  showValues();
  byId("framing").addEventListener("input", () => {
    showValues();
    onChange();
  });
}

export function showCamera(camera: Camera | undefined): void {
  const { x, y, z } = camera?.position ?? {};
  const place = [x, y, z].map((value) => value?.toFixed(2)).join(", ");
  byId("camera-note").textContent = camera
    ? `The camera is at ${place}. ${LIMITS[camera.bindingAxis]}`
    : "";
}
