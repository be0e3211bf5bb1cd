// Templates make DOM nodes, never markup, so whatever is put into one stays text.

export const html = htm.bind(preact.h);
export const { render } = preact;
export const { useEffect, useErrorBoundary, useLayoutEffect, useRef, useState } = preactHooks;

/** A value that several components follow. */
export function shared(value) {
  const followers = new Set();
  return {
    get: () => value,
    set(next) {
      value = next;
      followers.forEach((follow) => follow({}));
    },
    use() {
      const [, follow] = useState();
      useLayoutEffect(() => {
        followers.add(follow);
        return () => followers.delete(follow);
      }, []);
      return value;
    },
  };
}

/** Whether a media query holds. */
export function media(query) {
  const list = matchMedia(query);
  const matches = shared(list.matches);
  list.addEventListener("change", () => matches.set(list.matches));
  return matches;
}

export const narrow = media("(max-width: 760px)");

/** The width of the element in a ref, once it is known. */
export function useWidth(box) {
  const [width, setWidth] = useState();
  useLayoutEffect(() => {
    const watcher = new ResizeObserver(([seen]) => setWidth(seen.contentRect.width));
    watcher.observe(box.current);
    return () => watcher.disconnect();
  }, []);
  return width;
}
