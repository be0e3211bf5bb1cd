// One original, whole, among its neighbours.

import { useCall } from "../../shell/api.js";
import { Card, Empty, Loaded, Tag, Why } from "../../shell/parts.js";
import { address, go } from "../../shell/place.js";
import { html, useLayoutEffect, useRef } from "../../shell/ui.js";
import { home, t, when, who, wording } from "../../shell/words.js";
import { Correct } from "./correct.js";
import { Forget } from "./forget.js";
import { SaidList } from "./messages.js";

export function Original({ id }) {
  const read = useCall("source.read", { source_id: id });
  const gone = html`<${Empty}>
    ${t(
      "这条消息已经不在了，多半是你让它忘掉了。其余的记忆都还在。",
      "This message is no longer here; most likely you had it forgotten. The rest is still remembered.",
    )}
  <//>`;
  const among = ({ before, source, after, replaced_by }) =>
    html`<${SaidList} said=${before} />
      <${Chosen} said=${source} correction=${replaced_by} />
      <${SaidList} said=${after} />`;
  return html`<p><a href=${address("memory")}>${t("← 全部记忆", "← All memories")}</a></p>
    <${Card}>
      ${read.error?.startsWith("no source has") ? gone : html`<${Loaded} from=${read}>${among}<//>`}
    <//>`;
}

function Chosen({ said, correction }) {
  const id = said.source_id;
  const element = useRef();
  useLayoutEffect(() => void element.current.scrollIntoView({ block: "nearest" }), []);
  return html`<article class="chosen" ref=${element}>
    <small><b class="said">${who(said)}</b> · ${when(said.at)}</small>
    <p class="said">${wording(said)}</p>
    ${
      correction &&
      html`<p class="row soft">
        <${Tag} tone="warn">${t("已更正", "Corrected")}<//>
        ${t("这是原先的说法，已经不作数了。", "This is the earlier wording, which no longer counts.")}
        <a href=${address("memory", { source: correction })}>
          ${t("看更正后的", "Read the correction")}
        </a>
      </p>`
    }
    <div class="row">
      <${Why} subject=${id} class="button small">
        ${t(`${home.name} 怎么想`, `What ${home.name} made of it`)}
      <//>
      ${
        said.role === "owner" &&
        !correction &&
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
