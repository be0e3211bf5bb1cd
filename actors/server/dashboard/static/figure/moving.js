// Dragging and wandering. A place is `across` and `up`, in hundredths of the stage's free room.

import { media, useLayoutEffect, useRef, useState } from "../shell/ui.js";
import { coversControl } from "./standing.js";

const SLACK_PX = 6; // a press that moves less is a tap
const FOOT = 4; // dropped lower than this, it lands
const REST_MS = 40_000;
const LINGER_MS = 4000;
const STROLL_MS = 3000;
const STROLL_PX = 76; // from its first place, this keeps it under the rail

const still = media("(prefers-reduced-motion: reduce)");

const within = (percent) => Math.min(Math.max(percent, 0), 100);

/** The place at which the figure would be if it were moved by so many pixels. */
function measure(figure) {
  const box = figure.getBoundingClientRect();
  const stage = figure.parentNode.getBoundingClientRect();
  return (right, down) => ({
    across: within((100 * (box.left + right - stage.left)) / (stage.width - box.width)),
    up: within((100 * (stage.bottom - box.bottom - down)) / (stage.height - box.height)),
  });
}

/** Gives the place at which it is held, if it is, and the handlers for its button. */
export function useDrag(figure, { drop, tap }) {
  const [held, setHeld] = useState(null);
  const grip = useRef({});

  function release(event) {
    const { place } = grip.current;
    grip.current = { dragged: Boolean(place) };
    setHeld(null);
    if (place && event.type === "pointerup") {
      drop({ across: Math.round(place.across), up: place.up < FOOT ? 0 : Math.round(place.up) });
    }
  }
  const handlers = {
    onPointerDown(event) {
      if (event.button !== 0 || !event.isPrimary) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      grip.current = { x: event.clientX, y: event.clientY, moved: measure(figure.current) };
    },
    onPointerMove(event) {
      const { x, y, moved, place } = grip.current;
      if (!moved || !event.isPrimary) return;
      const [right, down] = [event.clientX - x, event.clientY - y];
      if (place || Math.hypot(right, down) > SLACK_PX) {
        grip.current.place = moved(right, down);
        setHeld(grip.current.place);
      }
    },
    onPointerUp: release,
    onPointerCancel: release,
    onClick(event) {
      const byKey = event.detail === 0;
      if (byKey || !grip.current.dragged) tap();
    },
  };
  return [held, handlers];
}

/**
 * Strolls from `rest` and back while it is `free`, and gives where it has got to.
 * With no `home`, or a new one, it is back at once.
 */
export function useWander(figure, free, home, rest) {
  const [stroll, setStroll] = useState({});
  const allowed = !still.use() && free;
  useLayoutEffect(() => setStroll({}), [home]);

  useLayoutEffect(() => {
    const here = () => measure(figure.current)(0, 0).across;
    if (!allowed) {
      if (home && stroll.walk) setStroll({ across: here() });
      return;
    }
    const isOut = stroll.across !== undefined;
    function setOut() {
      if (document.hidden) return setStroll({ ...stroll });
      const from = here();
      if (isOut) return setStroll({ walk: { way: from > rest ? -1 : 1, ms: STROLL_MS } });
      const way = Math.random() * 100 < from ? -1 : 1; // so never into the edge
      const { x, y, width, height } = figure.current.getBoundingClientRect();
      const path = new DOMRect(Math.min(x, x + way * STROLL_PX), y, width + STROLL_PX, height);
      if (coversControl(path)) return setStroll({});
      const { across } = measure(figure.current)(way * STROLL_PX, 0);
      setStroll({ across, walk: { way, ms: STROLL_MS } });
    }
    const timer = stroll.walk
      ? setTimeout(() => setStroll({ across: stroll.across }), STROLL_MS)
      : setTimeout(setOut, isOut ? LINGER_MS : REST_MS * (1 + Math.random()));
    return () => clearTimeout(timer);
  }, [allowed, stroll]);
  return home ? stroll : {};
}
