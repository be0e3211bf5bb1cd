import { call, useCall } from "../../shell/api.js";
import { useLatest } from "../../shell/paging.js";
import { Card, Confirm, Empty, Heading, Loaded, State, Why } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { home, t, when, word } from "../../shell/words.js";

const STATES = {
  active: ["进行中", "Under way", "accent"],
  completed: ["完成了", "Done", "good"],
  abandoned: ["放弃了", "Given up"],
  pending: ["还没开始", "Not begun"],
  running: ["正在做", "Under way", "accent"],
  done: ["做完了", "Done", "good"],
};
const KINDS = {
  explore: ["去查", "To look up"],
  create: ["去做", "To make"],
  contact: ["跟你说", "To tell you"],
  owner: ["请你来做", "To ask of you"],
};
const MOST_ACTIVE = 100;

export function Plans() {
  const { limit, latest, earlier } = useLatest("plans");
  const active = useCall("plan.list", { limit: MOST_ACTIVE });
  const recent = useCall("plan.list", { history: true, limit });
  const draw = (live, all) => {
    // The two lists arrive apart, so a plan that has just ended may be in both.
    const ended = latest(all).filter(({ state }) => state !== "active");
    const going = live.filter(({ id }) => !ended.some((plan) => plan.id === id)).reverse();
    if (!all.length) {
      return html`<${Empty}>
        ${t(
          `还没有计划。想一起慢慢做成什么事，就跟 ${home.name} 说说。`,
          `No plans yet. Tell ${home.name} of something that you would like to work toward together.`,
        )}
      <//>`;
    }
    return html`<ul class="list">
        ${[...going, ...ended].map((plan) => html`<${Plan} key=${plan.id} plan=${plan} />`)}
      </ul>
      ${earlier(all)}`;
  };
  return html`<${Card} title=${t("计划", "Plans")}>
    <${Loaded} from=${active}>
      ${(live) => html`<${Loaded} from=${recent}>${(all) => draw(live.plans, all.plans)}<//>`}
    <//>
  <//>`;
}

function Plan({ plan }) {
  const active = plan.state === "active";
  const done = plan.steps.filter(({ state }) => state === "done").length;
  const count = plan.steps.length;
  return html`<li>
    <${Heading} of=${plan} text=${plan.title}>
      <${State} table=${STATES} state=${plan.state} />
    <//>
    <details class="fold" open=${active}>
      <summary>${t(`共 ${count} 步，做完 ${done} 步`, `Steps done: ${done} of ${count}`)}</summary>
      <ol class="steps">
        ${plan.steps.map((step) => html`<${Step} key=${step.id} step=${step} />`)}
      </ol>
    </details>
    ${active && html`<div class="doing-abandon"><${Abandon} plan=${plan} /></div>`}
  </li>`;
}

function Step({ step }) {
  return html`<li>
    <div class="head">
      <${Why} subject=${step.id}>${step.number}. <span class="said">${step.content}</span><//>
      <${State} table=${STATES} state=${step.state} />
    </div>
    <small>${[word(KINDS, step.kind), ...timing(step)].join(" · ")}</small>
  </li>`;
}

function timing({ state, after, opens_at, closes_at, review_at }) {
  if (state !== "pending") return [];
  const earlier = after.join(t("、", ", "));
  return [
    earlier && t(`等第 ${earlier} 步做完`, `after step ${earlier}`),
    opens_at && t(`${when(opens_at)} 起`, `from ${when(opens_at)}`),
    closes_at && t(`${when(closes_at)} 之前`, `by ${when(closes_at)}`),
    review_at && t(`${when(review_at)} 再看看`, `next look ${when(review_at)}`),
  ].filter(Boolean);
}

function Abandon({ plan }) {
  return html`<${Confirm}
    class="small"
    label=${t("放弃计划", "Abandon plan")}
    does=${() => call("plan.abandon", { id: plan.id })}
  >
    <p class="said">${plan.title}</p>
    <p class="soft">
      ${t(
        "没做完的步骤都会停下，之后不能恢复。做完的会留着。",
        "Its unfinished steps stop for good. What is done stays.",
      )}
    </p>
  <//>`;
}
