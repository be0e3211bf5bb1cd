// Channels, queues and whatever needs a person.

import { call, useCall } from "../../shell/api.js";
import { Action, Card, Empty, Loaded, Tag, ToSettings, withCommands } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { channelName, duration, number, t, when } from "../../shell/words.js";
import { duty } from "./duties.js";

const SHOWN = 20;

export function Channels() {
  return html`<${Card} title=${t("聊天渠道", "Channels")}>
    <${Loaded} from=${useCall("channel.list")}>
      ${({ channels }) =>
        channels.length
          ? html`<ul class="list">
              ${channels.map(channel)}
            </ul>`
          : html`<${Empty}>
              ${t("也可以在手机的聊天软件里聊。", "You can also talk in a chat app. ")}
              <${ToSettings} step="phone">${t("去连上手机", "Connect your phone")}<//>
            <//>`}
    <//>
  <//>`;
}

function channel({
  name,
  connected,
  fault_text: fault,
  paired,
  heard_at: heard,
  sends_left: left,
  shuts_at: shuts,
}) {
  const window = shuts
    ? t(`${when(shuts)} 之前还能发 ${left} 条。`, `Messages left until ${when(shuts)}: ${left}.`)
    : t("要等你先说一句，它才能再发。", "It can send again once you write.");
  return html`<li key=${name}>
    <p class="row">
      <b class="grow">${channelName(name)}</b>
      <${Tag} tone=${connected ? "good" : "bad"}
        >${connected ? t("已连接", "Connected") : t("没连上", "Not connected")}<//
      >
    </p>
    ${fault && html`<p class="said trouble">${withCommands(fault)} <${ToSettings} step="phone">${t("去设置", "Open Settings")}<//></p>`}
    ${connected && !paired && html`<small>${t("还不认识你。", "It does not know you yet. ")}<${ToSettings} step="phone">${t("去配对", "Pair it")}<//></small>`}
    ${heard && html`<small>${t("上次收到消息：", "Last heard from you: ")}${when(heard)}</small>`}
    ${paired && left !== null && html`<small>${window}</small>`}
  </li>`;
}

export function Quarantine() {
  const listed = useCall("jobs.list", { state: "quarantined", limit: SHOWN });
  const item = ({ id, label, attempts, created_at: created, error_text: error }) =>
    html`<li key=${id}>
      <div class="row">
        <b class="grow">${label}</b>
        <small>${when(created)} · ${t(`试了 ${attempts} 次`, `attempts: ${attempts}`)}</small>
        <${Action} class="small" does=${() => call("jobs.retry", { id })}>${t("重试", "Retry")}<//>
      </div>
      <p class="said trouble">${withCommands(error ?? "")}</p>
    </li>`;
  const all =
    listed.data?.jobs.length > 1 &&
    html`<${Action} class="small" does=${() => call("jobs.retry")}
      >${t("全部重试", "Retry all")}<//
    >`;
  return html`<${Card} title=${t("搁置的工作", "Work set aside")} aside=${all}>
    <${Loaded} from=${listed}>
      ${({ jobs }) =>
        jobs.length
          ? html`<ul class="list">
              ${jobs.map(item)}
            </ul>`
          : html`<${Empty}
              >${t("没有。反复失败的工作会留在这里，等你重试。", "None. Work that keeps failing waits here for you to retry.")}<//
            >`}
    <//>
  <//>`;
}

export function Queues({ actors }) {
  const row = ([name, { alive, restarts, queued, quarantined, age_s: age }]) => {
    const waited = duration(age * 1000);
    return html`<li key=${name} class="row">
      <span class="grow">${duty(name)}</span>
      ${restarts > 0 && html`<small>${t(`重启过 ${restarts} 次`, `restarts: ${restarts}`)}</small>`}
      ${age >= 60 && html`<small>${t(`已等 ${waited}`, `for ${waited}`)}</small>`}
      ${!alive && html`<${Tag} tone="bad">${t("停了", "Stopped")}<//>`}
      ${quarantined > 0 && html`<${Tag} tone="bad">${number(quarantined)} ${t("件搁置", "set aside")}<//>`}
      ${queued > 0 ? html`<${Tag} tone="accent">${number(queued)} ${t("件待办", "to do")}<//>` : alive && html`<small>${t("空闲", "Idle")}</small>`}
    </li>`;
  };
  return html`<${Card} title=${t("后台工作", "Background work")}>
    <ul class="lines">
      ${Object.entries(actors).map(row)}
    </ul>
  <//>`;
}

export const Damage = ({ rows }) =>
  rows.length > 0 &&
  html`<${Card}
    title=${t("损坏的记录", "Damaged records")}
    aside=${html`<${Tag} tone="bad">${rows.length}<//>`}
  >
    <p>
      ${t("这些记录读不出来，已经跳过，其余照常。请运行 ", "These cannot be read and are left out; the rest goes on. Run ")}<code
        >kin doctor</code
      >
    </p>
    <p class="row">${rows.slice(0, SHOWN).map((row) => html`<code>${row}</code>`)}</p>
  <//>`;
