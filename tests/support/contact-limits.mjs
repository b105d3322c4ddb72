// The bounds that clean-up is held to, on a body of 1.8 m.
const centimetres = (metres) => `${(metres * 100).toFixed(1)} cm`;
const share = (value) => value.toFixed(2);
const degrees = (value) => `${value.toFixed(1)}°`;

/** `of` gives undefined where a motion has nothing to measure. */
export const CONTACT_LIMITS = {
  depth: { most: 0.01, of: ({ depth }) => depth.value, print: centimetres },
  gap: {
    most: 0.02,
    of: (m) => (m.restingFrames > 0 ? m.gap.value : undefined),
    print: centimetres,
  },
  // A source that is pinned exactly leaves only rounding to compare.
  slide: {
    most: 1,
    of: (m) => (m.sourceSlide > 0.01 ? m.slide / m.sourceSlide : undefined),
    print: share,
  },
  bendStep: { most: 5, of: ({ bendStep }) => bendStep.value, print: degrees },
  jerk: { most: 1.2, of: ({ jerk }) => (Number.isNaN(jerk) ? undefined : jerk), print: share },
  wrists: {
    most: 0.03,
    of: ({ wrists }) => (wrists.where === undefined ? undefined : wrists.value),
    print: centimetres,
  },
  inside: {
    most: 0.25,
    of: (m) => (m.plainInside + m.inside > 0 ? m.inside / Math.max(1, m.plainInside) : undefined),
    print: share,
  },
  direction: { most: 5, of: ({ direction }) => direction, print: degrees },
};
