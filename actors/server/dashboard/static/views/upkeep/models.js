// Which model does what, and what that has cost.

import { call, useCall } from "../../shell/api.js";
import { Action, Advice, Card, Empty, Loaded, Tag, ToSettings } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { day, nextTry, number, t } from "../../shell/words.js";
import { duty } from "./duties.js";

export function Models({ models }) {
  const roles = Object.entries(models);
  const row = ([role, model]) =>
    html`<li key=${role} class="row">
      <span class="grow">${duty(role)}</span>
      <small class="said">${model?.name ?? t("不用模型", "No model")}</small>
      ${model && health(model)}
    </li>`;
  const faults = roles.map(([, model]) => model?.fault).filter(Boolean);
  const resume =
    roles.some(([, model]) => model?.paused || model?.fault?.failing) &&
    html`<${Action} class="small" does=${() => call("model.resume")}
      >${t("再试试模型", "Try the models again")}<//
    >`;
  return html`<${Card} title=${t("模型", "Models")} aside=${resume}>
    ${[...new Set(faults.map(({ cause }) => cause))].map((cause) => trouble(faults.filter((each) => each.cause === cause)))}
    ${
      roles.some(([, model]) => model)
        ? html`<ul class="lines">
            ${roles.map(row)}
          </ul>`
        : html`<${Empty}>
            ${t("现在只靠内置规则。", "Only the built-in rules are at work. ")}
            <${ToSettings} step="model">${t("去设置模型", "Set a model")}<//>
          <//>`
    }
  <//>`;
}

function health({ paused, fault }) {
  if (paused) return html`<${Tag} tone="bad">${t("已暂停", "Paused")}<//>`;
  if (fault?.failing) return html`<${Tag} tone="bad">${t("出错了", "Failing")}<//>`;
  return fault && html`<${Tag} tone="warn">${t("受限", "Limited")}<//>`;
}

/** Roles often share a model, so faults with one cause are told once. */
function trouble(alike) {
  const [{ cause, remedy }] = alike;
  const [next] = alike
    .map((each) => each.next_try_at)
    .filter(Boolean)
    .sort();
  return html`<div>
    <p class="said trouble">
      ${t("原因：", "Cause: ")}<${Advice} cause=${cause} remedy=${remedy} />
    </p>
    ${next && html`<small>${nextTry(next)}</small>`}
  </div>`;
}

function money(usd) {
  if (usd > 0 && usd < 0.01) return t("不到 0.01 美元", "under US$0.01");
  return t(`约 ${usd.toFixed(2)} 美元`, `about US$${usd.toFixed(2)}`);
}

export function Tokens({ budget }) {
  const { daily_tokens: limit, used_tokens: used, spent, roles, usd, usd_by_role: costs } = budget;
  const row = ([role, { calls, tokens }]) =>
    html`<li key=${role} class="row">
      <span class="grow">${duty(role)}</span>
      ${role in costs && html`<small>${money(costs[role])} ·</small>`}
      <small>${t(`${number(calls)} 次 ·`, `${number(calls)}× ·`)}</small>${number(tokens)}
    </li>`;
  const title = t("今天的 token 用量", "Tokens today");
  const aside =
    spent && html`<${Tag} tone="warn">${t("用完了，回复不受影响", "Spent; replies go on")}<//>`;
  return html`<${Card} title=${title} aside=${aside}>
    <p>
      <b class="total">${number(used)}</b>${" "}
      <span class="soft">/ ${number(limit)}${usd !== null && ` · ${money(usd)}`}</span>
    </p>
    <progress aria-label=${title} max=${limit} value=${used}></progress>
    ${
      used > 0 &&
      html`<ul class="lines">
        ${Object.entries(roles).map(row)}
      </ul>`
    }
    <${Loaded} from=${useCall("usage.days")}>${({ days }) => recent(days)}<//>
  <//>`;
}

function recent(days) {
  const most = Math.max(...days.map((each) => each.tokens));
  if (!most) return null;
  const bar = ({ start, tokens }) => {
    const name = `${day(start)} · ${number(tokens)}`;
    return html`<i
      role="img"
      aria-label=${name}
      title=${name}
      style=${{ height: `${(100 * tokens) / most}%` }}
    ></i>`;
  };
  return html`<div>
    <div class="days">${days.map(bar)}</div>
    <p class="ends">
      <small>${day(days[0].start)}</small>
      <small>${t("最多一天", "Busiest day")} ${number(most)}</small>
      <small>${day(days.at(-1).start)}</small>
    </p>
  </div>`;
}
