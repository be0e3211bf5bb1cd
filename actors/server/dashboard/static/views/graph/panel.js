// The chosen node or edge, with the words that it rests on.

import { useCall } from "../../shell/api.js";
import { Card, Loaded, Quote, Tag, Why } from "../../shell/parts.js";
import { address } from "../../shell/place.js";
import { html } from "../../shell/ui.js";
import { days, home, t, when, word } from "../../shell/words.js";
import { footing, KINDS, relation, remark, Told } from "./names.js";

export function NodePanel({ node, central }) {
  return html`<${Card} class="graph-panel">
    <p class="row">
      <${Tag} tone="accent">${word(KINDS, node.kind)}<//><${Told} told=${node.told} />
      ${!node.opening && html`<small>${days(node.first_at, node.last_at)}</small>`}
    </p>
    <h2 class="said">${node.opening ? when(node.first_at) : node.name}</h2>
    ${node.note && html`<p class="said soft">${node.note}</p>`}
    ${
      !central &&
      html`<p class="row">
        <a class="button" href=${address("graph", { node: node.id })}>
          ${t("以它为中心", "Centre on this")}
        </a>
      </p>`
    }
    <${Grounds} key=${node.id} id=${node.id} />
  <//>`;
}

export function EdgePanel({ edge, names }) {
  const own = edge.kind === "association";
  return html`<${Card} class="graph-panel">
    <p class="row"><${Tag} tone=${own ? "warn" : "good"}>${footing(edge.kind)}<//></p>
    <h2><${Sentence} edge=${edge} names=${names} /></h2>
    ${edge.label && html`<p class="said soft">${remark(edge)}</p>`}
    ${
      own &&
      html`<p class="soft">
        ${t(
          `这是 ${home.name} 从下面的话联想到的，不能当作事实。`,
          `The words below put ${home.name} in mind of this. It proves nothing.`,
        )}
      </p>`
    }
    <${Grounds} key=${edge.id} id=${edge.id} />
  <//>`;
}

export function Sentence({ edge, names }) {
  const end = (id) => html`<span class="said">${names.get(id)}</span>`;
  return html`${end(edge.from_id)} <span class="soft">${relation(edge)}</span> ${end(edge.to_id)}`;
}

function Grounds({ id }) {
  return html`<${Loaded} from=${useCall("graph.grounds", { id })}>
      ${({ summary, messages }) =>
        html`${summary && html`<p class="said">${summary}</p>`}
        ${messages.map((said) => html`<${Quote} key=${said.source_id} said=${said} />`)}`}
    <//>
    <${Why} subject=${id} class="link">${t("全部依据", "All the evidence")}<//>`;
}
