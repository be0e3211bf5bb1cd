// The drawer that follows anything down to the words that it rests on.

import { useCall } from "./api.js";
import { Dialog, Loaded, Quote, ReviewTag, Tag, Why } from "./parts.js";
import { questioned } from "./place.js";
import { html } from "./ui.js";
import { number, t, when, word } from "./words.js";

const KINDS = {
  appraisal: ["评估", "Appraisal"],
  concern: ["心事", "Concern"],
  delivery: ["发送", "Delivery"],
  desire: ["念头", "Desire"],
  dimension: ["感受", "Feeling"],
  edge: ["关联", "Link"],
  exploration: ["探索", "Exploration"],
  fact: ["事实", "Fact"],
  finding: ["发现", "Finding"],
  growth_change: ["改变", "Change"],
  growth_review: ["回顾", "Review"],
  habit: ["习惯", "Habit"],
  message: ["消息", "Message"],
  method: ["方法", "Method"],
  node: ["人或事", "Person or event"],
  outcome: ["预测的结果", "Outcome"],
  plan: ["计划", "Plan"],
  plan_step: ["步骤", "Step"],
  prediction: ["预测", "Prediction"],
  reminder: ["提醒", "Reminder"],
  ruling: ["决定", "Decision"],
  share: ["分享", "Share"],
  signal: ["你的状态", "How you are"],
  source: ["原话", "Original"],
  stance: ["姿态", "Stance"],
  summary: ["摘要", "Summary"],
  task: ["任务", "Task"],
  trait: ["特质", "Trait"],
  understanding: ["理解", "Understanding"],
  work: ["作品", "Work"],
};
const ACTIONS = {
  abandon: ["放弃", "Given up"],
  accepted: ["发出", "Sent"],
  amend: ["修改", "Amended"],
  apply: ["生效", "Took effect"],
  appraise: ["评估", "Weighed"],
  bind: ["归入", "Gathered"],
  cancel: ["取消", "Cancelled"],
  close: ["结束", "Closed"],
  complete: ["完成", "Done"],
  consolidate: ["整理", "Sorted"],
  correct: ["更正", "Corrected"],
  create: ["产生", "Arose"],
  deliver: ["送出", "Delivered"],
  demote: ["退回猜想", "A guess again"],
  draft: ["起草", "Drafted"],
  ease: ["缓和", "Eased"],
  end: ["结束", "Ended"],
  establish: ["确立", "Established"],
  execute: ["开始做", "Begun"],
  expire: ["过期", "Expired"],
  fall_due: ["到了时候", "Fell due"],
  fire: ["提醒了", "Went off"],
  forget: ["依据被忘掉", "Lost forgotten evidence"],
  lapse: ["失效", "Lapsed"],
  make: ["做成", "Made"],
  mend: ["修补", "Mended"],
  merge: ["合并", "Merged"],
  offer: ["想给你", "Offered"],
  open: ["接下", "Taken on"],
  propose: ["提出", "Proposed"],
  refuse: ["没有通过", "Refused"],
  register: ["登记", "Recorded"],
  report: ["记下结果", "Reported"],
  resolve: ["了结", "Resolved"],
  retract: ["收回", "Retracted"],
  revert: ["撤回", "Reverted"],
  review: ["待复核", "Put under review"],
  revise: ["修订", "Revised"],
  revoke: ["撤销", "Revoked"],
  set: ["设好", "Set"],
  skip: ["跳过", "Skipped"],
  split: ["拆分", "Split"],
  start: ["着手", "Taken up"],
  stop: ["停下", "Stopped"],
  tell: ["讲了", "Told"],
  undo: ["撤回", "Undone"],
  update: ["更新", "Updated"],
  wait: ["等待", "Waits"],
};
const JUDGES = {
  owner: ["你", "you"],
  rules: ["规则", "rules"],
  daemon: ["规则", "rules"],
  host: ["宿主", "host"],
};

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
