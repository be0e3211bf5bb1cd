// A local bubble leaves the inbox only once it has been on screen. Until then `kin chat` has it.

import { call, link } from "../../shell/api.js";
import { useEffect, useRef } from "../../shell/ui.js";

/** Gives the ref for the bubble's element. */
export function useShown({ unshown, bubble_id }) {
  const element = useRef();
  const reach = link.use();

  useEffect(() => {
    if (!unshown || reach !== "up") return;
    const watcher = new IntersectionObserver((sightings) => {
      if (document.hidden || !sightings.at(-1).isIntersecting) return;
      // If this fails the bubble is only shown once more.
      call("chat.shown", { ids: [bubble_id] }).catch(() => {});
    });
    const lookAgain = () => {
      watcher.disconnect();
      watcher.observe(element.current);
    };
    lookAgain();
    document.addEventListener("visibilitychange", lookAgain);
    return () => {
      watcher.disconnect();
      document.removeEventListener("visibilitychange", lookAgain);
    };
  }, [unshown, reach]);

  return element;
}
