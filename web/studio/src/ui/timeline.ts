import type { Clock } from "../clock.js";
import type { Part } from "../model.js";
import { byId, colour, element, input, isChecked, onChoice, onClick } from "./dom.js";
import type { Lane, Span } from "./lanes.js";

const RULER_HEIGHT = 20;
const LEAST_TICK_PIXELS = 56;
const FEWEST_FRAMES = 24;
const HANDLES = ["trim-start", "trim-end"] as const;

function drawRuler(context: CanvasRenderingContext2D, { first, last, width }: Span): void {
  const pixels = width / Math.max(last - first, 1);
  const power = 10 ** Math.max(0, Math.floor(Math.log10(LEAST_TICK_PIXELS / pixels)));
  const step = power * ([1, 2, 5].find((n) => n * power * pixels >= LEAST_TICK_PIXELS) ?? 10);
  context.fillStyle = colour("quiet");
  for (let frame = Math.ceil(first / step) * step; frame <= last; frame += step) {
    const x = Math.round((frame - first) * pixels);
    const label = String(frame);
    context.fillRect(x, RULER_HEIGHT - 7, 1, 5);
    if (x + 4 + context.measureText(label).width < width) context.fillText(label, x + 4, 13);
  }
}

/** The transport's buttons, the scrubber and the lanes under it. */
export class Timeline {
  #lanes: Lane[] = [];
  #readings: HTMLElement[] = [];
  #first = 0;
  #lastDrawnFrame = 0;
  /** The frames at the two handles. Absent where there is nothing to trim. */
  #trim: [number, number] | undefined;
  /** What the canvas holds, so that it is drawn only when that changes. */
  #drawn = "";

  constructor(
    private readonly clock: Clock,
    redraw: () => void,
    onTrim: (end: 0 | 1, frame: number) => void,
  ) {
    onClick("play", () => (clock.playing = !clock.playing));
    onClick("to-start", () => clock.seek(0));
    onClick("step-back", () => clock.step(-1));
    onClick("step-on", () => clock.step(1));
    onChoice("loop", () => (clock.loops = isChecked("loop")));
    onChoice("speed", (speed) => (clock.speed = Number(speed)));
    input("scrub").addEventListener("input", () => {
      const frame = input("scrub").valueAsNumber;
      clock.playing = false;
      clock.seek(frame);
    });
    input("zoom").addEventListener("input", () => {
      this.#first = clock.frame - Math.round(this.#framesInView() / 2);
      redraw();
    });
    const panTo = (first: number): void => {
      // Or the playhead would turn the page straight back.
      clock.playing = false;
      this.#lastDrawnFrame = clock.frame;
      this.#first = first;
    };
    input("pan").addEventListener("input", () => panTo(input("pan").valueAsNumber));
    byId("plots").parentElement!.addEventListener("wheel", (event) => {
      if (input("pan").disabled) return;
      event.preventDefault();
      const frames =
        (this.#framesInView() * (event.deltaX + event.deltaY)) / byId("plots").clientWidth;
      panTo(this.#first + Math.sign(frames) * Math.ceil(Math.abs(frames)));
    });
    for (const end of [0, 1] as const) {
      const handle = input(HANDLES[end]);
      handle.addEventListener("input", () => onTrim(end, handle.valueAsNumber));
    }
    new ResizeObserver(redraw).observe(byId("plots"));
  }

  set trim(part: Part | undefined) {
    this.#trim = part && [part[0], part[1] - 1];
  }

  show(lanes: Lane[]): void {
    this.#lanes = lanes;
    this.#readings = lanes.map(() => element("span"));
    this.#drawn = "";
    const rows = lanes.map(({ name, height }, i) => {
      const row = element("div", {}, element("b", {}, name), this.#readings[i]);
      row.style.height = `${height}px`;
      return row;
    });
    byId("lane-names").replaceChildren(...rows);
  }

  draw(): void {
    const { frame, frameCount, frameTime, playing } = this.clock;
    const length = this.#framesInView();
    // When the playhead leaves a zoomed view, the view turns a page.
    if (frame !== this.#lastDrawnFrame && (frame < this.#first || frame > this.#first + length))
      this.#first = frame - Math.floor(length / 10);
    this.#lastDrawnFrame = frame;
    const first = (this.#first = Math.max(0, Math.min(this.#first, frameCount - 1 - length)));
    this.#drawPlots(first, first + length);
    const place = (id: string, value: number): void => {
      Object.assign(input(id), { min: first, max: first + length, value });
      input(id).classList.toggle("away", value < first || value > first + length);
    };
    place("scrub", frame);
    HANDLES.forEach((id, end) => place(id, this.#trim?.[end] ?? -1));
    const max = frameCount - 1 - length;
    Object.assign(input("pan"), { max, value: first, disabled: max === 0 });
    byId("play").ariaLabel = playing ? "Pause" : "Play";
    byId("frame").textContent = String(frame);
    byId("position").textContent = ` / ${frameCount - 1} · ${(frame * frameTime).toFixed(2)} s`;
    this.#lanes.forEach((lane, i) =>
      this.#readings[i].replaceChildren(...lane.reading(frame - this.clock.first)),
    );
  }

  #framesInView(): number {
    const all = this.clock.frameCount - 1;
    return Math.round(all * Math.min(1, FEWEST_FRAMES / all) ** input("zoom").valueAsNumber);
  }

  #drawPlots(first: number, last: number): void {
    const canvas = byId<HTMLCanvasElement>("plots");
    const { clientWidth: width, clientHeight: height } = canvas;
    const key = [first, last, width, height, devicePixelRatio].join();
    if (key === this.#drawn) return;
    this.#drawn = key;
    // A whole number, or the columns of a plot would show their seams.
    const density = Math.ceil(devicePixelRatio);
    Object.assign(canvas, { width: width * density, height: height * density });
    const context = canvas.getContext("2d", { willReadFrequently: true })!;
    context.scale(density, density);
    context.font = `10px ${getComputedStyle(canvas).fontFamily}`;
    const span = { first, last, width };
    drawRuler(context, span);
    const { first: start, last: end } = this.clock;
    context.save();
    context.translate(0, RULER_HEIGHT);
    for (const lane of this.#lanes) {
      context.fillStyle = colour("well");
      context.fillRect(0, 0, width, lane.height - 2);
      lane.draw(context, { first: first - start, last: last - start, width });
      context.translate(0, lane.height);
    }
    context.restore();
    const xOf = (frame: number): number => (width * (frame - first)) / Math.max(last - first, 1);
    Object.assign(context, { fillStyle: colour("panel"), globalAlpha: 0.65 });
    context.fillRect(0, 0, Math.max(0, xOf(start)), height);
    context.fillRect(xOf(end), 0, Math.max(0, width - xOf(end)), height);
  }
}
