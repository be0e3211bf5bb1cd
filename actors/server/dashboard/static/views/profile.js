// What Kin knows of the owner, and what they have asked of it: read it, add to it, put it right.

import { useCall } from "../shell/api.js";
import { Card, Empty, Loaded } from "../shell/parts.js";
import { address } from "../shell/place.js";
import { html, useState } from "../shell/ui.js";
import { home, t } from "../shell/words.js";
import { Add } from "./profile/add.js";
import { Line } from "./profile/line.js";

export default function Profile() {
  const [done, setDone] = useState(null);
  const [forgets, setForgets] = useState(0);
  function forgotten(notice) {
    setDone(notice);
    setForgets((count) => count + 1);
  }
  // A forget changes the key, which drops the answer that was read before it.
  return html`<div class="stack profile">
    <div class="row">
      <p class="grow soft">
        ${t(
          `${home.name} 和你说话时记着这些。点一条，可以看到它出自哪句话。`,
          `What ${home.name} keeps in mind. Each line leads to your own words.`,
        )}
      </p>
      <${Add} tell=${setDone} />
    </div>
    ${done && html`<p class="done" role="status">${done}</p>`}
    <${Sections} key=${forgets} tell=${setDone} forgotten=${forgotten} />
  </div>`;
}

function Sections(told) {
  const section = ({ key, heading, facts }) =>
    html`<${Card} key=${key} title=${heading}>
      <ul class="list">
        ${facts.map((fact) => html`<${Line} key=${fact.id} fact=${fact} ...${told} />`)}
      </ul>
    <//>`;
  return html`<${Loaded} from=${useCall("profile.read")}>
    ${({ sections, truncated }) =>
      sections.length
        ? html`${sections.map(section)}<${Notes} sections=${sections} truncated=${truncated} />`
        : html`<${Nothing} />`}
  <//>`;
}

function Notes({ sections, truncated }) {
  const leftOut = sections.some(({ facts }) => facts.some((fact) => !fact.in_prompt));
  return html`${
    leftOut &&
    html`<p class="soft">
      ${t(
        "“不总在心上”的几条仍然记得，只是一次装不下，或者你说过别再提。装不下时，重要的优先。",
        "A line that is “not always in mind” is still remembered: either there is no room for it, or you asked not to hear of it. When room is short, the important lines come first.",
      )}
    </p>`
  }
  ${
    truncated &&
    html`<p>
      <a href=${address("memory")}>${t("其余的请到记忆里搜索。", "Search Memory for the rest.")}</a>
    </p>`
  }`;
}

function Nothing() {
  return html`<${Card}>
    <${Empty}>
      ${t(
        `${home.name} 还不了解你。聊天时说说自己，比如“我对花生过敏”，或者提个要求，比如“以后话少点”。有模型时，它会等聊天停下一阵再记。也可以直接在这里添加一条。`,
        `${home.name} knows nothing of you yet. Say something about yourself, such as “I'm allergic to peanuts”, or ask for something, such as “From now on, keep it short”. With a model, it takes its notes once the chat has paused. You can also add a line here.`,
      )}
    <//>
    <p><a href=${address("chat")}>${t("去聊几句", "Have a chat")}</a></p>
  <//>`;
}
