// Where the owner is: `#/view?key=value`. The browser's history keeps it, so it holds ids, not words.

import { shared } from "./ui.js";

function read() {
  const [view, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { view: view || "now", params: Object.fromEntries(new URLSearchParams(query)) };
}

export const place = shared(read());
addEventListener("hashchange", () => place.set(read()));

export function address(view, params = {}) {
  const query = String(new URLSearchParams(params));
  return `#/${view}${query && "?"}${query}`;
}

export function go(view, params) {
  location.hash = address(view, params);
}

/** The subject whose evidence is open, or null. */
export const questioned = shared(null);
export const why = (subject) => questioned.set(subject);
