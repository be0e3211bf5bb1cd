// Where the figure stands: at its saved place, unless that would cover something to press.

import { narrow, useLayoutEffect, useState } from "../shell/ui.js";

const CONTROLS = "a[href], button, input, select, textarea, summary, label, audio, canvas";
const RETURN_MS = 600; // so that it does not hop into each gap that scrolls by

export const UNDER_THE_RAIL = { across: 0, up: 0 };
// A phone has no rail, and there the ends of lines are emptier than their starts.
const BY_THE_THUMB = { across: 100, up: 0 };

export const isRailed = ({ across, up }) => across === 0 && up === 0;

/** Where the settings put it on this screen. */
export const fromSettings = (saved) => (narrow.get() && isRailed(saved) ? BY_THE_THUMB : saved);

/** What to save so that it stands at a place on this screen. */
export const toSettings = (where) => (narrow.get() && isRailed(where) ? { across: 1, up: 0 } : where);

export function coversControl({ left, right, top, bottom }) {
  return [...document.querySelectorAll(CONTROLS)].some((control) => {
    const box = control.getBoundingClientRect();
    const under = box.left < right && left < box.right && box.top < bottom && top < box.bottom;
    return under && !control.closest(".figure, dialog");
  });
}

/** Whether a control lies under the element in a ref, as the page changes and scrolls. */
export function useInTheWay(spot) {
  const [inTheWay, setInTheWay] = useState(false);
  useLayoutEffect(() => {
    let returning = null;
    function check() {
      if (coversControl(spot.current.getBoundingClientRect())) {
        clearTimeout(returning);
        returning = null;
        setInTheWay(true);
      } else returning ??= setTimeout(() => setInTheWay(false), RETURN_MS);
    }
    const [changes, sizes] = [new MutationObserver(check), new ResizeObserver(check)];
    changes.observe(document.body, { subtree: true, childList: true, attributes: true });
    sizes.observe(document.body);
    const listening = new AbortController();
    for (const name of ["scroll", "resize"])
      addEventListener(name, check, { capture: true, signal: listening.signal });
    check();
    return () => {
      changes.disconnect();
      sizes.disconnect();
      listening.abort();
      clearTimeout(returning);
    };
  }, []);
  return inTheWay;
}
