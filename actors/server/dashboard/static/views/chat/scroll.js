// Keeps the thread at its foot, or on the line that is being read, while lines come and go.

import { useKept } from "../../shell/place.js";
import { useLayoutEffect, useRef, useState } from "../../shell/ui.js";

const NEAR_PX = 24;
const FOOT = "foot";
const DAY = "day";
const SOUGHT = "sought";

/** `sought` is the message to open on, as `{ at, source }`. */
export function useScroll({ data, loading }, sought) {
  const box = useRef();
  // FOOT, DAY, SOUGHT, or a line's id and its distance from the top
  const [held] = useKept("held", { current: sought ? SOUGHT : FOOT });
  const [away, setAway] = useState(false);

  const drawn = () => [...box.current.querySelectorAll(".line:not(.greeting)")];
  const find = (isIt) => drawn()[data?.lines.findIndex(isIt)];

  function stay() {
    const [lines, top] = [drawn(), box.current.scrollTop];
    const index = lines.findIndex((each) => each.offsetTop >= top);
    if (index >= 0) held.current = { id: data.lines[index].id, offset: lines[index].offsetTop - top };
  }

  /** Notes where the owner has scrolled to, and says whether that is the foot. */
  function note() {
    const { scrollHeight, scrollTop, clientHeight } = box.current;
    const atFoot = scrollHeight - scrollTop - clientHeight < NEAR_PX;
    setAway(!atFoot);
    if (loading) return false;
    if (atFoot && !data?.later) held.current = FOOT;
    else stay();
    return atFoot;
  }

  function restore() {
    const thread = box.current;
    const { id, offset } = held.current;
    const line = find((each) => each.id === id);
    if (held.current === FOOT) thread.scrollTop = thread.scrollHeight;
    else if (line) thread.scrollTop = line.offsetTop - offset;
    else if (held.current === DAY) {
      thread.scrollTop = thread.querySelector(".opened")?.offsetTop ?? thread.scrollHeight;
      stay();
    } else if (held.current === SOUGHT) {
      const exact = find((each) => each.source_id === sought.source);
      exact?.setAttribute("aria-current", "true");
      // One that was corrected has left the conversation, but its time has not.
      const near = exact ?? find((each) => Date.parse(each.at) >= Date.parse(sought.at));
      thread.scrollTop = near ? near.offsetTop - thread.clientHeight / 3 : thread.scrollHeight;
      stay();
    }
  }

  function toFoot() {
    held.current = FOOT;
    restore();
  }

  useLayoutEffect(() => void (loading || restore()), [data, loading]);
  useLayoutEffect(() => {
    // The composer grows, and a phone's keyboard opens.
    const sizes = new ResizeObserver(() => held.current === FOOT && restore());
    sizes.observe(box.current);
    return () => sizes.disconnect();
  }, []);

  return { box, away, note, stay, toFoot, toDay: () => (held.current = DAY) };
}
