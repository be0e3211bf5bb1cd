// The drawer that follows anything down to the words that it rests on.

import { useCall } from "./api.js";
import { Dialog, Loaded, Quote, ReviewTag, Tag, Why } from "./parts.js";
import { questioned } from "./place.js";
import { html } from "./ui.js";
import { number, t, when, word } from "./words.js";

const KINDS = {
  appraisal: ["评估", "Appraisal"],
  concern: ["心事", "Concern"],
  desire: ["念头", "Desire"],
  dimension: ["感受", "Feeling"],
  edge: ["关联", "Link"],
  exploration: ["探索", "Exploration"],
  fact: ["事实", "Fact"],
  finding: ["发现", "Finding"],
  habit: ["习惯", "Habit"],
  message: ["消息", "Message"],
  method: ["方法", "Method"],
  node: ["人或事", "Person or event"],
  plan: ["计划", "Plan"],
  plan_step: ["步骤", "Step"],
  reminder: ["提醒", "Reminder"],
  share: ["分享", "Share"],
  signal: ["你的状态", "How you are"],
  source: ["原话", "Original"],
  stance: ["姿态", "Stance"],
  summary: ["摘要", "Summary"],
  task: ["任务", "Task"],
  understanding: ["理解", "Understanding"],
  work: ["作品", "Work"],
};
const ACTIONS = {
  abandon: ["放弃", "Given up"],
  accepted: ["发出", "Sent"],
  appraise: ["评估", "Weighed"],
  complete: ["完成", "Done"],
  correct: ["更正", "Corrected"],
  create: ["产生", "Arose"],
  draft: ["起草", "Drafted"],
  ease: ["缓和", "Eased"],
  expire: ["过期", "Expired"],
  fall_due: ["到了时候", "Fell due"],
  forget: ["依据被忘掉", "Lost forgotten evidence"],
  resolve: ["了结", "Resolved"],
  review: ["待复核", "Put under review"],
  start: ["着手", "Taken up"],
  update: ["更新", "Updated"],
  wait: ["等待", "Waits"],
};
const JUDGES = { rules: ["规则", "rules"], daemon: ["规则", "rules"], host: ["宿主", "host"] };

export function Evidence() {
  const subject = questioned.use();
  if (subject === null) return null;
  return html`<${Dialog}
    class="drawer"
    title=${t("依据", "Evidence")}
    close=${() => questioned.set(null)}
  >
    <${Chain} key=${subject} subject=${subject} />
  <//>`;
}

function Chain({ subject }) {
  return html`<${Loaded} from=${useCall("why", { subject })}>
    ${(chain) => (chain.kind === "source" ? effects(chain) : link(chain))}
  <//>`;
}

function link(chain) {
  // A change holds only the fields that changed.
  let known = {};
  const steps = chain.steps.map((each) => step(each, (known = { ...known, ...each.changed })));
  return html`<div class="chain">
    <h3>
      <${Tag} tone="accent">${word(KINDS, chain.kind)}<//>
      <span class="said">${chain.summary}</span>
      <${ReviewTag} of=${chain.entry ?? {}} />
    </h3>
    ${chain.reasons.map((reason) => html`<p class="soft">${reason.text}</p>`)}
    <ol class="steps">
      ${steps.reverse()}
    </ol>
    ${chain.rests_on.length > 0 && html`<p class="soft">${t("它来自", "It comes from")}</p>`}
    ${chain.rests_on.map(link)}
  </div>`;
}

function step(change, known) {
  const moved = change.ledger === "dimension" && "start" in known && "before" in known;
  const what = moved
    ? `${number(known.before)} → ${number(known.start)}`
    : word(ACTIONS, change.action);
  return html`<li>
    <p><b>${what}</b> <small>${when(change.recorded_at)} · ${word(JUDGES, change.judge)}</small></p>
    <p class="said soft">${change.reason}</p>
    ${change.evidence.map((said) => html`<${Quote} said=${said} />`)}
  </li>`;
}

function effects(chain) {
  const effect = (change) =>
    html`<li>
      <p>
        <${Why} subject=${change.entry_id}>${word(KINDS, change.ledger)}<//>
        ${" "}<small>${when(change.recorded_at)}</small>
      </p>
      <p class="said soft">${change.reason}</p>
    </li>`;
  return html`<div class="chain">
    <${Quote} said=${chain.entry} />
    <p class="soft">
      ${chain.steps.length ? t("它带来了", "It led to") : t("它还没有改变什么。", "It has changed nothing yet.")}
    </p>
    <ol class="steps">
      ${chain.steps.map(effect)}
    </ol>
  </div>`;
}
