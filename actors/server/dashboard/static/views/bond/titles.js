// The titles that are held, and how near the others are.

import { Card, Tag } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { duration, number, t } from "../../shell/words.js";

const GOALS = {
  tasks_done: (n) => t(`完成 ${n} 个任务`, n === "1" ? "Finish a task" : `Finish ${n} tasks`),
  active_ms: (n) => t(`一起做事 ${n}`, `Work together for ${n}`),
  failures: (n) => t(`经历 ${n} 次失败`, `Weather ${n} failures`),
  sessions: (n) => t(`开始 ${n} 次会话`, `Start ${n} sessions`),
  nights: (n) => t(`有 ${n} 天忙到凌晨`, `Work late on ${n} nights`),
  task_kinds: (n) => t(`做过 ${n} 类任务`, `Do ${n} kinds of task`),
  longest_task_ms: (n) => t(`一个任务做满 ${n}`, `Keep at one task for ${n}`),
  level: (n) => t(`升到 Lv.${n}，解锁一件装扮`, `Level ${n}, with a look`),
};

function Title({ label, held, count, reached, needs }) {
  const amount = count.endsWith("_ms") ? duration : number;
  return html`<li>
    <div class="row">
      <b>${label}</b>
      <small class="grow">${GOALS[count](amount(needs))}</small>
      ${held ? html`<${Tag} tone="good">${t("已获得", "Earned")}<//>` : html`<small>${amount(reached)} / ${amount(needs)}</small>`}
    </div>
    ${!held && html`<progress aria-label=${label} max=${needs} value=${reached}></progress>`}
  </li>`;
}

export function Titles({ titles }) {
  const nearness = (title) => title.reached / title.needs;
  const ordered = titles.toSorted((a, b) => nearness(b) - nearness(a));
  const aside = html`<small
    >${titles.filter((each) => each.held).length} / ${titles.length}</small
  >`;
  return html`<${Card} class="bond-titles" title=${t("称号", "Titles")} aside=${aside}>
    <ul class="list">
      ${ordered.map((title) => html`<${Title} key=${title.id} ...${title} />`)}
    </ul>
  <//>`;
}
