// One original, whole, among its neighbours.

import { NOT_FOUND, useCall } from "../../shell/api.js";
import { Card, Empty, Loaded, Why } from "../../shell/parts.js";
import { address, go } from "../../shell/place.js";
import { html, useLayoutEffect, useRef } from "../../shell/ui.js";
import { home, t, when, who, wording } from "../../shell/words.js";
import { Correct } from "./correct.js";
import { Forget } from "./forget.js";
import { Corrected, SaidList } from "./messages.js";

export function Original({ id }) {
  const read = useCall("source.read", { source_id: id });
  const gone = html`<${Empty}>
    ${t(
      "这条消息已经不在了，多半是你让它忘掉了。其余的记忆都还在。",
      "This message is no longer here; most likely you had it forgotten. The rest is still remembered.",
    )}
  <//>`;
  const among = ({ before, source, after, ...versions }) =>
    html`<${SaidList} said=${before} />
      <${Chosen} said=${source} ...${versions} />
      <${SaidList} said=${after} />
      ${
        ["owner", "kin"].includes(source.role) &&
        html`<p class="row">
          <a class="button" href=${address("chat", { at: source.at, source: id, thread: source.thread ?? "" })}>
            ${t("在聊天里看前后文", "See it in the chat")}
          </a>
        </p>`
      }`;
  return html`<p><a href=${address("memory")}>${t("← 全部记忆", "← All memories")}</a></p>
    <${Card}>
      ${read.code === NOT_FOUND ? gone : html`<${Loaded} from=${read}>${among}<//>`}
    <//>`;
}

function Chosen({ said, replaced_by, replaces, corrected_by }) {
  const correction = replaced_by ?? corrected_by;
  const id = said.source_id;
  const element = useRef();
  useLayoutEffect(() => void element.current.scrollIntoView({ block: "nearest" }), []);
  return html`<article class="chosen" ref=${element}>
    <small><b class="said">${who(said)}</b> · ${when(said.at)}</small>
    <p class="said">${wording(said)}</p>
    ${
      correction &&
      html`<${Corrected} by=${correction}>
        ${
          replaced_by
            ? t("这是原先的说法，已经不作数了。", "This is the earlier wording, which no longer counts.")
            : t("这里有一处，你后来更正过。", "You corrected part of this later.")
        }
      <//>`
    }
    ${
      replaces &&
      html`<p class="row soft">
        ${t("这是更正后的说法。", "This is the corrected wording.")}
        <a href=${address("memory", { source: replaces })}>
          ${t("看原先的", "Read the earlier one")}
        </a>
      </p>`
    }
    <div class="row">
      <${Why} subject=${id} class="button small">
        ${t(`${home.name} 怎么想`, `What ${home.name} made of it`)}
      <//>
      ${
        said.role === "owner" &&
        !replaced_by &&
        html`<${Correct}
          subject=${id}
          text=${said.text}
          hint=${t(
            "写下完整的正确说法。它沿用原来的时间，所以“明天”仍从那天算起。",
            "Write the whole message as it should be. It keeps its time, so “tomorrow” counts from then.",
          )}
          saved=${(source) => go("memory", { source })}
        />`
      }
      <${Forget} ids=${[id]} />
    </div>
  </article>`;
}
