import { useCall } from "../../shell/api.js";
import { useLatest } from "../../shell/paging.js";
import { Card, Empty, Heading, Loaded, State, Why } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { channelName, home, number, t, when, word } from "../../shell/words.js";
import { Handling } from "./handling.js";

const DELIVERIES = {
  accepted: ["已发给你", "Sent to you", "good"],
  unconfirmed: ["不确定是否送到", "May not have arrived", "warn"],
  mentioned: ["告诉了你放在哪", "You were told where it is", "good"],
  failed: ["没发出去", "Could not be sent", "bad"],
  sending: ["正在发", "Sending", "accent"],
  not_sent: ["还没发", "Not sent"],
};

export function Works() {
  const { limit, latest, earlier } = useLatest("works");
  return html`<${Card} title=${t("作品", "Works")}>
    <${Loaded} from=${useCall("work.list", { limit, newest_only: true })}>
      ${({ works }) =>
        works.length
          ? html`<ul class="list">
                ${latest(works).map((work) => html`<${Work} key=${work.id} work=${work} />`)}
              </ul>
              ${earlier(works)}`
          : html`<${Empty}>
              ${t(
                `还没有作品。请 ${home.name} 做个文件，它的每一版都会留在这里。`,
                `No works yet. Ask ${home.name} to make a file, and each version will be kept here.`,
              )}
            <//>`}
    <//>
  <//>`;
}

const version = (work) => t(`第 ${work.version} 版`, `Version ${work.version}`);
const isNewest = (work) => work.versions.at(-1).id === work.id;

function Work({ work }) {
  const [open, setOpen] = useState(false);
  const older = work.versions.slice(0, -1).reverse();
  return html`<li>
    <${Heading} of=${work} text=${work.title}>
      <${State} table=${DELIVERIES} state=${work.delivery} />
    <//>
    <${File} work=${work} />
    ${
      older.length > 0 &&
      html`<details class="fold" onToggle=${(event) => setOpen(event.target.open)}>
        <summary>${t("以前的版本", "Earlier versions")} · ${older.length}</summary>
        <ul class="list doing-versions">
          ${open && older.map(({ id }) => html`<${Older} key=${id} id=${id} />`)}
        </ul>
      </details>`
    }
  </li>`;
}

function Older({ id }) {
  return html`<li>
    <${Loaded} from=${useCall("work.read", { work_id: id })}>
      ${(work) =>
        html`<${Heading} of=${work} text=${version(work)}>
            <${State} table=${DELIVERIES} state=${work.delivery} />
          <//>
          <${File} work=${work} />`}
    <//>
  </li>`;
}

function File({ work }) {
  const facts = [
    work.version > 1 && isNewest(work) && version(work),
    `${number(Math.ceil(work.size / 1000))} KB`,
    when(work.made_at),
    !work.complete && t("还没做完", "unfinished"),
  ];
  const delivery = (each) =>
    html`<small key=${each.id}>
      <${Why} subject=${each.id}>
        ${word(DELIVERIES, each.state)} · ${channelName(each.channel)} · ${when(each.at)}
      <//>
    </small>`;
  return html`<small>
      <span class="said">${work.name}</span> · ${facts.filter(Boolean).join(" · ")}
    </small>
    ${work.deliveries.map(delivery)}
    <${Handling} work=${work} />`;
}
