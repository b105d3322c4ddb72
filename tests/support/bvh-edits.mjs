// New BVH text from old, for files whose root has XYZ positions and then three rotations.

function split(text) {
  const [header, motion] = text.split(/MOTION\s+/);
  const lines = motion.trim().split(/\r?\n/);
  return {
    header,
    frameTime: Number(lines[1].split(":")[1]),
    rows: lines.slice(2).map((line) => line.trim().split(/\s+/).map(Number)),
  };
}

function joined(header, frameTime, rows) {
  const table = rows.map((row) => row.map((value) => value.toFixed(6)).join(" ")).join("\n");
  return `${header}MOTION\nFrames: ${rows.length}\nFrame Time: ${frameTime.toFixed(8)}\n${table}\n`;
}

export function resampled(text, fps) {
  const { header, frameTime, rows } = split(text);
  const result = Array.from({ length: Math.floor((rows.length - 1) * frameTime * fps) }, (_, f) => {
    const position = f / fps / frameTime;
    const [before, after] = [rows[Math.floor(position)], rows[Math.ceil(position)]];
    return before.map((value, c) => {
      const change = after[c] - value;
      return value + (c < 3 ? change : change - 360 * Math.round(change / 360)) * (position % 1);
    });
  });
  return joined(header, 1 / fps, result);
}

/** Calls `edit(row, seconds)` on each row. */
export function edited(text, edit) {
  const { header, frameTime, rows } = split(text);
  rows.forEach((row, f) => edit(row, f * frameTime));
  return joined(header, frameTime, rows);
}

/** A 40 cm hop from 3 s, and a whole turn in a fifth of a second from 1.5 s. */
export function withJumpAndSpin(text, yawColumn) {
  return edited(text, (row, seconds) => {
    const air = (seconds - 3) / 0.55;
    if (air > 0 && air < 1) row[1] += 160 * air * (1 - air);
    row[yawColumn] += 360 * Math.min(1, Math.max(0, (seconds - 1.5) / 0.2));
  });
}

/** Forward, then backward, and so on. */
export function repeated(text, times) {
  const { header, frameTime, rows } = split(text);
  const all = Array.from({ length: times }, (_, i) => (i % 2 ? rows.toReversed() : rows)).flat();
  return joined(header, frameTime, all);
}
