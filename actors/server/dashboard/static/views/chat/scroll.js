// Keeps the thread at its foot, or on the line that is being read, while lines come and go.

import { useLayoutEffect, useRef, useState } from "../../shell/ui.js";

const NEAR_PX = 24;
const FOOT = "foot";
const DAY = "day";

export function useScroll({ data, loading }) {
  const box = useRef();
  const held = useRef(FOOT); // FOOT, DAY, or a line and its distance from the top
  const [away, setAway] = useState(false);

  function stay() {
    const top = box.current.scrollTop;
    const line = [...box.current.querySelectorAll(".line")].find((each) => each.offsetTop >= top);
    if (line) held.current = { line, offset: line.offsetTop - top };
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
    const { line, offset } = held.current;
    if (held.current === FOOT) thread.scrollTop = thread.scrollHeight;
    else if (line?.isConnected) thread.scrollTop = line.offsetTop - offset;
    else if (held.current === DAY) {
      thread.scrollTop = thread.querySelector(".opened")?.offsetTop ?? thread.scrollHeight;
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
