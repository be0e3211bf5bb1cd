// Cytoscape wraps only at spaces or in the middle of words, and cannot stop after two lines.

import { colour } from "../../shell/theme.js";

export const LETTER_PX = 13;
const LINE_PX = 110;
const LINES = 2;
const CLOSING = /^[，。！？、」,.!?]$/; // no line begins with one

const ruler = new OffscreenCanvas(0, 0).getContext("2d");
const words = new Intl.Segmenter(undefined, { granularity: "word" });
const fits = (text) => ruler.measureText(text).width <= LINE_PX;

export function wrapped(label) {
  ruler.font = `600 ${LETTER_PX}px ${colour("font-family")}`;
  const pieces = [...words.segment(label.replace(/\s+/g, " "))].flatMap(({ segment }) =>
    fits(`${segment}…`) ? segment : [...segment],
  );
  const lines = [""];
  for (const piece of pieces) {
    const isLast = lines.length === LINES;
    const hangs = !isLast && CLOSING.test(piece) && fits(lines.at(-1));
    if (hangs || fits(lines.at(-1) + piece + (isLast ? "…" : ""))) lines.push(lines.pop() + piece);
    else if (isLast) return `${lines.join("\n").trimEnd()}…`;
    else lines.push(piece.trimStart());
  }
  return lines.join("\n");
}
