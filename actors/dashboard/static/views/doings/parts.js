// What the cards of this view share.

import { ReviewTag, Tag, Why } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { t, word } from "../../shell/words.js";

const FIRST = 5;
const MOST = 500;

/** From a table of `state: [zh, en, tone]`. */
export const State = ({ table, state }) =>
  html`<${Tag} tone=${table[state]?.[2]}>${word(table, state)}<//>`;

/** A record's words, which open its evidence, and then its tags and buttons. */
export const Heading = ({ of, text, children }) =>
  html`<div class="doing-head">
    <h3><${Why} subject=${of.id} class="said">${text}<//></h3>
    <${ReviewTag} of=${of} />${children}
  </div>`;

/** For a list that comes oldest first. It asks for one to spare, to learn whether there are more. */
export function useLatest() {
  const [count, setCount] = useState(FIRST);
  const more = () => setCount(Math.min(count * 2, MOST - 1));
  return {
    limit: count + 1,
    latest: (all) => all.slice(-count).reverse(),
    earlier: (all) =>
      all.length > count &&
      count < MOST - 1 &&
      html`<p><button class="button small" onClick=${more}>${t("更早的", "Earlier")}</button></p>`,
  };
}
