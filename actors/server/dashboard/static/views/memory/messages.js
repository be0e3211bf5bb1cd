// Original messages: those that a search finds, or else the latest.

import { useCall } from "../../shell/api.js";
import { useFound } from "../../shell/paging.js";
import { Empty, Loaded, Tag, ToSettings } from "../../shell/parts.js";
import { address } from "../../shell/place.js";
import { html } from "../../shell/ui.js";
import { t, when, who, wording } from "../../shell/words.js";
import { look } from "./looking.js";
import { Marked } from "./marked.js";

export function Messages({ query, deep }) {
  return query ? html`<${Found} query=${query} deep=${deep} />` : html`<${Lately} />`;
}

function Found({ query, deep }) {
  const { limit, more } = useFound();
  const nothing = t(
    "没有找到。换个说法，或者试试“深入回想”。",
    "Nothing was found. Put it another way, or try recalling deeply.",
  );
  return html`<header>
      <h2>${t("最相关的在前", "Best matches first")}</h2>
      <label class="row soft">
        <input type="checkbox" checked=${deep} onChange=${() => look({ deep: !deep })} />
        ${t("深入回想（顺着线索多找一步）", "Recall deeply (follow the leads)")}
      </label>
    </header>
    <${Loaded} from=${useCall("recall", { query, deep, limit })}>
      ${({ hits }) => html`<${SaidList} said=${hits} empty=${nothing} />${more(hits)}`}
    <//>`;
}

function Lately() {
  const nothing = html`${t("还没有记忆。去聊几句，或者", "Nothing is remembered yet. Have a chat, or ")}
    <${ToSettings} step="history">${t("导入以前的聊天记录", "import past ones")}<//>${t("。", ".")}`;
  // Chat by chat, so that no line seems to answer one that was written to someone else.
  function remembered(lines) {
    const newest = lines.filter((line) => line.source_id).reverse();
    const threads = [...new Set(newest.map((line) => line.thread))];
    return threads.flatMap((thread) => newest.filter((line) => line.thread === thread));
  }
  return html`<h2>${t("最近说过的", "Lately said")}</h2>
    <${Loaded} from=${useCall("chat.history", { limit: 30 })}>
      ${({ lines }) => html`<${SaidList} said=${remembered(lines)} empty=${nothing} />`}
    <//>`;
}

/** Leads to the message that puts another right. `children` say what is wrong with that one. */
export function Corrected({ by, children }) {
  return html`<p class="row soft">
    <${Tag} tone="warn">${t("已更正", "Corrected")}<//>
    ${children}
    <a href=${address("memory", { source: by })}>${t("看更正后的", "Read the correction")}</a>
  </p>`;
}

export function SaidList({ said, empty }) {
  if (!said.length) return empty && html`<${Empty}>${empty}<//>`;
  return html`<ol class="sayings">
    ${said.map(
      (each) =>
        html`<li key=${each.source_id}>
          <a class=${each.role} href=${address("memory", { source: each.source_id })}>
            <small><b class="said">${who(each)}</b> · ${when(each.at)}</small>
            <span class="said"><${Marked} text=${wording(each)} matched=${each.matched} /></span>
          </a>
          ${each.corrected_by && html`<${Corrected} by=${each.corrected_by} />`}
        </li>`,
    )}
  </ol>`;
}
