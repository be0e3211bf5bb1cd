// One state of one skin. A shipped skin is drawn from data; the owner's is a picture.

import { html } from "../shell/ui.js";
import { t } from "../shell/words.js";
import { CHEEKS, FEATURES, LOOKS } from "./features.js";

const SKINS = new Map(Object.entries(await (await fetch("/static/figure/skins.json")).json()));

export const skinName = (skin) => (SKINS.has(skin) ? t(...SKINS.get(skin).label) : skin);

export function Drawing({ skin, state, look, stir }) {
  const shipped = SKINS.get(skin);
  const worn = LOOKS[look] ?? [];
  const shapes = shipped ? shapesOf(shipped, state, worn) : worn;
  const picture = `/skins/${encodeURIComponent(skin)}/${state}`;
  return html`<span class="drawing" data-state=${state} data-look=${look} style=${shipped?.colours}>
    ${!shipped && html`<img src=${picture} alt="" />`}
    <svg key=${stir} viewBox="0 0 100 100" aria-hidden="true">
      ${shapes.map(([paint, path]) => html`<path class=${paint} d=${path} />`)}
    </svg>
  </span>`;
}

/** A look goes over the skin's own parts, and under the arms and whatever they hold. */
function shapesOf({ body, parts, states }, state, worn) {
  const from = (table) => states[state].split(" ").flatMap((name) => table[name] ?? []);
  return [...body, ...CHEEKS, ...from(parts), ...worn, ...from(FEATURES)];
}
