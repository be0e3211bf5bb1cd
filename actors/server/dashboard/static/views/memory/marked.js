// A message's text, with what a search matched in it marked.

import { html } from "../../shell/ui.js";

const LEAD = 40; // characters before the first match, so that a clipped message still shows it
const SPACED = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]`;
const STARTS_SPACED = new RegExp(`^${SPACED}`, "u");

/** In a script with spaces a part is a whole word: "cat" is not marked in "education". */
function pattern(part) {
  const literal = part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return STARTS_SPACED.test(part) ? `(?<!${SPACED})${literal}(?!${SPACED})` : literal;
}

export function Marked({ text, matched = [] }) {
  if (!matched.length) return text;
  const longestFirst = [...matched].sort((a, b) => b.length - a.length);
  const pieces = text.split(new RegExp(`(${longestFirst.map(pattern).join("|")})`, "u"));
  const before = [...pieces[0]];
  if (pieces.length > 1 && before.length > 2 * LEAD) pieces[0] = `…${before.slice(-LEAD).join("")}`;
  return pieces.map((piece, index) => (index % 2 ? html`<mark>${piece}</mark>` : piece));
}
