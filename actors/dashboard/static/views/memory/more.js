// A list that grows when it is asked to, up to a bound.

import { html, useState } from "../../shell/ui.js";
import { t } from "../../shell/words.js";

const FIRST = 20;
const MOST = 640;

/** Gives the limit to ask for, and `more(items)`, which draws what stands under the list. */
export function useMore() {
  const [limit, setLimit] = useState(FIRST);
  function more(items) {
    if (items.length < limit) return null;
    if (limit >= MOST) {
      return html`<p class="soft">${t("更多的请用搜索来找。", "Search to find the rest.")}</p>`;
    }
    return html`<p>
      <button class="button small" onClick=${() => setLimit(2 * limit)}>
        ${t("显示更多", "Show more")}
      </button>
    </p>`;
  }
  return { limit, more };
}
