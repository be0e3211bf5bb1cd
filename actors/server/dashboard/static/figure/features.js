// What shipped skins share. Each feature is a list of [paint, path] in a box of 100.

const dot = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const heart = (x, y) => `M${x} ${y}c-12-8-5-15 0-9c5-6 12 1 0 9`;
const eye = (x, y) => [
  ["ink blinks", dot(x, y, 3.6)],
  ["white", dot(x + 1.2, y - 1.3, 1.2)],
];
const eyes = (x, y) => [...eye(x - 11, y), ...eye(x + 11, y)];
const line = (path) => [["line", path]];
const limbs = (left, right) => [
  ["limb", left],
  ["limb swings", right],
];

export const CHEEKS = [["cheek", dot(30, 67, 4.5) + dot(70, 67, 4.5)]];

export const FEATURES = {
  eyes: eyes(50, 60),
  "eyes-down": [...eyes(50, 62), ...line("M35 54l8 2M65 54l-8 2")],
  "eyes-up": eyes(53, 57),
  "eyes-aside": eyes(46, 60),
  "eyes-ahead": eyes(56, 60),
  "eyes-sad": [...eyes(50, 63), ...line("M34 58l8-3M66 58l-8-3")],
  "eyes-wink": [...eye(39, 60), ...line("M65 57l-7 3l7 3")],
  "eyes-glad": line("M35 61q4-7 8 0M57 61q4-7 8 0"),
  "eyes-shut": line("M34 60q5 5 10 0M56 60q5 5 10 0"),
  "eyes-bleary": [["ink", "M58 59a3 3 0 0 0 6 0"], ...line("M35 59h8M57 58h8")],
  "eyes-crossed": line("M36 57l6 6m0-6l-6 6M58 57l6 6m0-6l-6 6"),
  "eyes-squeezed": line("M35 56l7 4l-7 4M65 56l-7 4l7 4"),

  smile: line("M46 67q4 4 8 0"),
  grin: line("M43 66q3.5 5 7 0q3.5 5 7 0"),
  flat: line("M47 69h6"),
  frown: line("M46 73q4-4 8 0"),
  wobble: line("M42 71l4-3l4 3l4-3l4 3"),
  laugh: [
    ["ink", "M43 65h14a7 8 0 0 1-14 0"],
    ["petal", "M46 71q4-4 8 0q-4 3-8 0"],
  ],
  gape: [["ink chews", dot(50, 69, 4)]],
  yawn: [["ink", "M45 69a5 6.5 0 1 0 10 0a5 6.5 0 1 0-10 0"]],
  snore: [["ink", dot(50, 68, 1.8)]],
  whistle: [["ink", dot(58, 68, 2.2)]],

  feet: limbs("M40 87v6h-4", "M60 87v6h4"),
  "feet-apart": limbs("M38 86l-7 6", "M62 86l7 6"),
  "feet-kick": limbs("M42 87v6h-4", "M66 85l10 3l2-4"),
  "feet-dangle": limbs("M40 87l-5 10", "M60 87l7 8"),
  "feet-stride": [
    ["limb steps", "M42 87l-7 5l3 2"],
    ["limb swings", "M58 87l6 6l4-2"],
  ],
  "feet-tap": limbs("M40 87v6h-4", "M60 87v6l6-4"),

  "arms-down": limbs("M19 70q-5 3-5 8", "M81 70q5 3 5 8"),
  "arms-limp": limbs("M23 76l-1 11", "M77 76l1 11"),
  "arms-up": limbs("M20 62q-9-4-11-14", "M80 62q9-4 11-14"),
  "arms-out": limbs("M19 68l-11-3", "M81 68l11-3"),
  "arms-hug": [["limb", "M28 75q6 6 14 3M72 75q-6 6-14 3"]],
  "arms-flail": [
    ["limb steps", "M20 64q-10 0-11-11"],
    ["limb swings", "M81 68q9-2 12 7"],
  ],
  "arms-swing": limbs("M19 70l-8 5", "M81 70l8-4"),
  "arms-stretch": [["limb", "M22 56q-8-12-3-26M78 56q8-12 3-26"]],
  "arms-chin": [["limb", "M19 70q-5 3-5 8M73 80q-11 3-15-5"]],
  "arms-wave": [
    ...limbs("M19 70q-5 3-5 8", "M81 64q9-4 9-17"),
    ["trace", "M82 40q4-5 10-4M83 33q5-5 12-3"],
  ],

  desk: [
    ["wood", "M29 73h42l-3 20H32z"],
    ["white", dot(50, 83, 2.5)],
    ["limb", "M20 72l7 9"],
    ["limb swings", "M80 72l-7 9"],
    ["trace", "M22 94h56"],
  ],
  confetti: [
    ["gold floats", "M14 22l6-3l3 6l-6 3zM70 10l6 2l-2 6l-6-2z"],
    ["rose floats", dot(32, 12, 3) + dot(88, 28, 3)],
    ["water floats", "M48 4l5 2l-2 5l-5-2z" + dot(6, 36, 2.5) + dot(76, 30, 2)],
  ],
  alarm: [
    ["rose", "M82 12l13 23H69z"],
    ["shine solid", "M82 21v5M82 31h0"],
  ],
  rain: [
    ["cloud", "M62 22a6 6 0 0 1 2-12a9 9 0 0 1 17-1a6.5 6.5 0 0 1 4 13z"],
    ["water floats", "M69 25q-5 8 0 8t0-8M81 27q-5 8 0 8t0-8"],
    ["water", "M35 67q-5 8 0 8t0-8"],
  ],
  hearts: [["rose floats", heart(15, 40) + heart(84, 32)]],
  biscuit: [
    ["crust", "M43 73a4 4 0 0 0 7 2a4 4 0 0 0 7-1a10 10 0 1 1-14-1"],
    ["ink", dot(46, 82, 1.2) + dot(54, 81, 1.2) + dot(51, 87, 1.2)],
    ["limb", "M26 75q5 7 13 6M74 75q-5 7-13 6"],
  ],
  ball: [
    ["water floats", dot(86, 36, 9)],
    ["shine solid floats", "M79 33q8 0 12 9"],
    ["trace", "M90 50l1 5M83 50v4"],
  ],
  sweat: [
    ["water floats", "M14 30q-6 10 0 10t0-10M86 36q-6 10 0 10t0-10"],
    ["trace", "M4 70q0 6 4 10M96 54q1 5-1 9"],
  ],
  dust: [
    ["cloud floats", dot(18, 91, 4) + dot(9, 88, 2.5)],
    ["trace", "M3 56h8M1 63h8"],
  ],
  blanket: [
    ["quilt", "M15 77q35-9 70 0q6 17-4 17H19q-10 0-4-17"],
    ["shine", "M17 81q33-8 66 0"],
  ],
  zzz: [["trace floats", "M70 28h7l-7 8h7M82 12h10l-10 11h10"]],
  sun: [
    ["gold", dot(9, 16, 5)],
    ["ray", "M9 7V4M16 9l2-2M18 16h3M9 25v2"],
  ],
  thought: [
    ["cloud", dot(73, 35, 2) + dot(78, 28, 3) + "M72 4h16a9 9 0 0 1 0 18H72a9 9 0 0 1 0-18"],
    ["ink pulses", dot(73, 13, 1.7) + dot(80, 13, 1.7) + dot(87, 13, 1.7)],
  ],
  hourglass: [
    ["cloud", "M6 16h16q0 8-6 12q6 4 6 12H6q0-8 6-12q-6-4-6-12"],
    ["gold pulses", "M9 21h10l-5 6zM8 39l6-6l6 6z"],
    ["trace", "M5 16h18M5 40h18"],
  ],
};

export const LOOKS = {
  scarf: [
    ["wool", "M19 74q31 11 62 0l-3 8q-28 10-56 0zM64 81l9-2l4 15l-9 2z"],
    ["shine", "M69 91l5-1"],
  ],
  star: [["gold edged", "M71 36l3 6l7 1l-5 5l1 7l-6-3l-6 3l1-7l-5-5l7-1z"]],
  crown: [
    ["gold edged", "M57 38l1-16l7 8l7-9l2 12l10-4l-8 16z"],
    ["rose", dot(68, 36, 2)],
  ],
};
