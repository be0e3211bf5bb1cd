// Two ways through a long list: it grows, or it turns.

import { useKept } from "./place.js";
import { html } from "./ui.js";
import { t } from "./words.js";

/**
 * Gives how many to show, and `more(isCut)`, which draws what stands under the list:
 * a button, or `beyond` once it has grown to `most`. Back finds it, by its `name`, as long as it was.
 */
export function useMore(name, first, most, beyond) {
  const [limit, setLimit] = useKept(name, first);
  function more(isCut) {
    if (!isCut) return null;
    if (limit >= most) return beyond && html`<p class="soft">${beyond}</p>`;
    return html`<p>
      <button class="button small" onClick=${() => setLimit(Math.min(2 * limit, most))}>
        ${t("显示更多", "Show more")}
      </button>
    </p>`;
  }
  return { limit, more };
}

/** For a list that can be searched. */
export function useFound() {
  const beyond = t("更多的请用搜索来找。", "Search to find the rest.");
  const { limit, more } = useMore("found", 20, 640, beyond);
  return { limit, more: (items) => more(items.length >= limit) };
}

/** For a list that comes oldest first. It asks for one to spare, to learn whether there are more. */
export function useLatest(name) {
  const { limit, more } = useMore(name, 5, 499);
  return {
    limit: limit + 1,
    latest: (all) => all.slice(-limit).reverse(),
    earlier: (all) => more(all.length > limit),
  };
}

/** Each of `newer` and `older` turns the page, or is falsy at that end. */
export function Turner({ newer, older }) {
  const button = (turn, label) =>
    html`<button class="button small" disabled=${!turn} onClick=${turn || null}>${label}</button>`;
  if (!newer && !older) return null;
  return html`<div class="row">
    ${button(newer, t("较近的", "Newer"))}${button(older, t("更早的", "Older"))}
  </div>`;
}
