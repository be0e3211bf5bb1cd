// The people, events and findings around one of them.

import { call, useCall } from "../shell/api.js";
import { useMore } from "../shell/paging.js";
import { Card, Empty, Loaded, Tag, ToSettings, useAction } from "../shell/parts.js";
import { address, go, useKept } from "../shell/place.js";
import { html, media, narrow, useRef } from "../shell/ui.js";
import { home, t, word } from "../shell/words.js";
import { footing, KINDS, Mark, Stroke, telling, title, Told } from "./graph/names.js";
import { EdgePanel, NodePanel, Sentence } from "./graph/panel.js";
import { Picture } from "./graph/picture.js";

const MOST = 200;
const stacked = media("(max-width: 1040px)"); // the panel is under the picture, as in graph.css
/** How many nodes the picture can label without crowding. */
const room = () => (narrow.get() ? 9 : 16);

export default function Graph({ params }) {
  return html`${!home.models.consolidate && html`<${NoModel} />`}
    <${Search} />
    <${Around} key=${params.node} id=${params.node || null} />`;
}

function NoModel() {
  return html`<p class="notice">
    ${t(
      "认出人物需要模型。还没有设置模型，所以你提到的人不会出现在这里。",
      "It takes a model to recognise people. None is set, so those you mention will not appear here. ",
    )}
    <${ToSettings} step="model">${t("去设置模型", "Set a model")}<//>
  </p>`;
}

function Search() {
  const [typed, setTyped] = useKept("sought", "");
  const query = typed.trim();
  const found = useCall("graph.find", { query: query || null });
  const { run, fault } = useAction();
  // It asks again, since the names on show may be those for an earlier keystroke.
  async function openBest() {
    const { nodes } = await call("graph.find", { query });
    const best = nodes.find(({ name }) => name.toLowerCase() === query.toLowerCase()) ?? nodes[0];
    if (best) go("graph", { node: best.id });
  }
  function submit(event) {
    event.preventDefault();
    if (query) run(openBest);
  }
  const start = (node) =>
    html`<a key=${node.id} class="button small" href=${address("graph", { node: node.id })}>
      <${Mark} ...${node} /><span class="said">${title(node)}</span>
    </a>`;
  return html`<form class="row" role="search" onSubmit=${submit}>
      <input
        class="grow"
        type="search"
        maxlength="200"
        autocomplete="off"
        aria-label=${t("找人、事或发现", "Find a person, event or finding")}
        placeholder=${t("找人、事或发现", "Find a person, event or finding")}
        value=${typed}
        onInput=${(event) => setTyped(event.target.value)}
      />
      ${fault}
    </form>
    <${Loaded} from=${found}>
      ${({ nodes }) =>
        nodes.length
          ? html`<div class="row graph-starts ${query ? "" : "lately"}">${nodes.map(start)}</div>`
          : query &&
            html`<${Empty}
              >${t("没有叫这个名字的。要找说过的话，", "Nothing has that name. For words that were said, ")}<a
                href=${address("memory")}
                >${t("去记忆里搜", "search Memory")}</a
              ><//
            >`}
    <//>`;
}

function Around({ id }) {
  const { limit, more } = useMore("nearby", room(), MOST);
  return html`<${Loaded} from=${useCall("graph.near", { id, limit })}>
    ${(near) =>
      near.nodes.length
        ? html`<${Neighbourhood} ...${near} more=${more(near.truncated)} />`
        : html`<${Card}><${Nothing} gone=${id} /><//>`}
  <//>`;
}

function Nothing({ gone }) {
  if (gone) {
    return html`<${Empty}>
      ${t("它已经被忘掉或合并了。", "That has been forgotten or merged. ")}
      <a href=${address("graph")}>${t("看看最近的事", "See the latest")}</a>
    <//>`;
  }
  return html`<${Empty}>
    ${t(
      `这里还是空的。和 ${home.name} 聊聊身边的人和事，过一会儿它们就会在这里连起来。`,
      `Nothing here yet. Tell ${home.name} about your days, and in a while they will join up here. `,
    )}
    <a href=${address("chat")}>${t("去聊天", "Go to the chat")}</a>
  <//>`;
}

function Neighbourhood({ nodes, edges, more }) {
  const [wanted, choose] = useKept("chosen");
  const side = useRef();
  // A tap is confirmed a moment later, when the view may have been left.
  const reveal = () => side.current?.scrollIntoView({ block: stacked.get() ? "start" : "nearest" });
  const edge = edges.find(({ id }) => id === wanted);
  const node = nodes.find(({ id }) => id === wanted) ?? nodes[0];
  const chosen = (edge ?? node).id;
  const names = new Map(nodes.map((each) => [each.id, title(each)]));
  const drawn = nodes.slice(0, room());
  const isDrawn = (end) => drawn.some(({ id }) => id === end);

  const entry = (id, content) =>
    html`<li key=${id}>
      <button
        class="graph-entry"
        aria-pressed=${id === chosen}
        onClick=${() => {
          choose(id);
          reveal();
        }}
      >
        ${content}
      </button>
    </li>`;
  const nodeEntry = (each) =>
    entry(
      each.id,
      html`<${Mark} ...${each} /><span class="said grow">${title(each)}</span>
        ${each.told === null ? html`<small>${word(KINDS, each.kind)}</small>` : Told(each)}`,
    );
  const edgeEntry = (each) =>
    entry(
      each.id,
      html`<${Stroke} kind=${each.kind} />
        <span class="grow"><${Sentence} edge=${each} names=${names} /></span>
        ${each.kind === "association" && html`<${Tag}>${footing(each.kind)}<//>`}`,
    );

  return html`<div class="graph">
    <${Card}>
      <${Picture}
        nodes=${drawn}
        edges=${edges.filter((each) => isDrawn(each.from_id) && isDrawn(each.to_id))}
        chosen=${chosen}
        choose=${choose}
        reveal=${reveal}
      />
      <${Legend} nodes=${drawn} />
    <//>
    <aside ref=${side} aria-live="polite">
      ${
        edge
          ? html`<${EdgePanel} edge=${edge} names=${names} />`
          : html`<${NodePanel} node=${node} central=${node === nodes[0]} />`
      }
    </aside>
    <div class="columns">
      <${Card} title=${t("附近的人和事", "Nearby")}>
        <ul>
          ${nodes.map(nodeEntry)}
        </ul>
        ${more}
      <//>
      ${
        edges.length > 0 &&
        html`<${Card} title=${t("它们的关联", "How they are linked")}>
          <ul>
            ${edges.map(edgeEntry)}
          </ul>
        <//>`
      }
    </div>
  </div>`;
}

function Legend({ nodes }) {
  const kinds = Object.keys(KINDS).filter((kind) => nodes.some((node) => node.kind === kind));
  const marks = (kind) =>
    kind === "finding"
      ? [true, false].map(
          (told) =>
            html`<li>
              <${Mark} kind=${kind} told=${told} />${word(KINDS, kind)} · ${telling(told)}
            </li>`,
        )
      : html`<li><${Mark} kind=${kind} />${word(KINDS, kind)}</li>`;
  return html`<ul class="graph-legend" aria-label=${t("图例", "Legend")}>
    ${["evidenced", "association"].map(
      (kind) => html`<li><${Stroke} kind=${kind} />${footing(kind)}</li>`,
    )}
    ${kinds.map(marks)}
  </ul>`;
}
