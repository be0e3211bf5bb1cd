// Templates make DOM nodes, never markup, so whatever is put into one stays text.

export const html = htm.bind(preact.h);
export const { render } = preact;
export const { useEffect, useErrorBoundary, useLayoutEffect, useMemo, useRef, useState } =
  preactHooks;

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
