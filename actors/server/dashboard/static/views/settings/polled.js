// Follows what changes with no write to the store, such as a connection or a file being read.

import { call, link } from "../../shell/api.js";
import { useEffect, useRef, useState } from "../../shell/ui.js";

const EVERY_MS = 1000;

/** As `useCall`, with `refresh()` to read again at once. */
export function usePolled(method) {
  const [answer, setAnswer] = useState({ loading: true });
  const turns = useRef({ asked: 0, shown: 0 }).current;
  async function refresh() {
    const turn = ++turns.asked;
    const next = await call(method).then(
      (data) => ({ data }),
      (error) => link.get() === "up" && { error: error.message },
    );
    if (!next || turn < turns.shown) return;
    turns.shown = turn;
    setAnswer(next);
  }
  useEffect(() => {
    let open = true;
    (async () => {
      while (open) {
        if (!document.hidden) await refresh();
        await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
      }
    })();
    return () => (open = false);
  }, [method]);
  return { ...answer, refresh };
}
