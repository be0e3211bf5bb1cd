// Which state shows now. Lengths are counted by the page, since Kin's clock may stand still.

import { useEffect, useLayoutEffect, useRef, useState } from "../shell/ui.js";

const STRETCH_MS = 1600;
const STIR_MS = 20_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * The first of `spells` that has not run out. One that is told again keeps the end that it had,
 * unless `occasion` has changed.
 */
export function useCurrent(spells, now, occasion) {
  const ends = useRef(new Map());
  const [, redraw] = useState();
  const at = performance.now();
  const timed = spells.map((spell) => {
    const key = JSON.stringify([spell, occasion]);
    const left = spell.until ? Date.parse(spell.until) - Date.parse(now) : Infinity;
    return { spell, key, end: Math.min(ends.current.get(key) ?? Infinity, at + left) };
  });
  ends.current = new Map(timed.map(({ key, end }) => [key, end]));
  const { spell, end = Infinity } = timed.find((each) => each.end > at) ?? {};

  useLayoutEffect(() => {
    if (end === Infinity) return;
    const timer = setTimeout(() => redraw({}), Math.min(end - at + 1, LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  });
  return spell;
}

/** True for a moment after sleep ends, unless food or a game ended it. */
export function useStretch(state) {
  const before = useRef(state);
  const [stretching, setStretching] = useState(false);
  useLayoutEffect(() => {
    const woken = before.current === "sleep" && state !== "eat" && state !== "play";
    setStretching(woken && state !== "sleep");
    before.current = state;
    const timer = setTimeout(() => setStretching(false), STRETCH_MS);
    return () => clearTimeout(timer);
  }, [state]);
  return stretching;
}

/** A count that rises now and then. Motions end by themselves to spare the battery, and this renews them. */
export function useStir() {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setCount((n) => n + 1), STIR_MS);
    return () => clearInterval(timer);
  }, []);
  return count;
}
