import { call } from "../../shell/api.js";
import { Confirm, Heading, Quote, ReviewTag, State, Tag, Why } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { day, home, t } from "../../shell/words.js";
import { Grounds, Lacks } from "./grounds.js";

const STATES = {
  hypothesis: ["还是猜想", "Only a guess"],
  established: ["已确立", "Established", "good"],
  revoked: ["已撤销", "Revoked"],
};

export function Trait({ trait }) {
  const revoked = trait.state === "revoked";
  const facts = [
    t(`${day(trait.created_at)} 提出`, `Proposed: ${day(trait.created_at)}`),
    revoked
      ? t(`${day(trait.revoked_at)} 撤销`, `revoked: ${day(trait.revoked_at)}`)
      : t(`${trait.experiences} 次不同的经历`, `separate experiences: ${trait.experiences}`),
  ];
  return html`<li>
    <${Heading} of=${trait} text=${trait.text}>
      ${(revoked || !trait.needs_review) && html`<${State} table=${STATES} state=${trait.state} />`}
    <//>
    <small>${facts.join(" · ")}</small>
    <${Lacks} lacks=${trait.lacks} />
    <${Grounds} of=${trait} />
    ${trait.predictions.map((each) => html`<${Prediction} key=${each.id} prediction=${each} />`)}
    ${trait.revoked_by && html`<${Quote} said=${trait.revoked_by} />`}
    ${!revoked && html`<div class="growth-act"><${Revoke} trait=${trait} /></div>`}
  </li>`;
}

function Revoke({ trait }) {
  return html`<${Confirm}
    class="small"
    label=${t("这不像你", "That's not you")}
    does=${() => call("trait.revoke", { id: trait.id })}
  >
    <p class="said">${trait.text}</p>
    <p class="soft">
      ${t(
        `${home.name} 不会再这样看自己，由它带来的改变也会一起撤回。记录会留着，但这一步不能反悔。`,
        `${home.name} will drop this idea, and the changes that came of it are reverted. The record stays, but this cannot be undone.`,
      )}
    </p>
  <//>`;
}

function Prediction({ prediction }) {
  const outcome = (each) =>
    html`<div key=${each.id}>
      <p class="head">
        <${Why} subject=${each.id} class="said soft">${each.reason}<//>
        <${ReviewTag} of=${each} />
        <${Tag} tone=${each.confirmed ? "good" : "bad"}>
          ${each.confirmed ? t("应验了", "Came true") : t("落空了", "Did not hold")}
        <//>
      </p>
      <${Grounds} of=${each} />
    </div>`;
  return html`<div class="inset">
    <small>${t("预测", "Prediction")} · ${day(prediction.registered_at)}</small>
    <p class="head">
      <${Why} subject=${prediction.id} class="said">${prediction.text}<//>
      ${!prediction.outcomes.length && html`<${Tag}>${t("等着看", "Not yet tested")}<//>`}
    </p>
    ${prediction.outcomes.map(outcome)}
  </div>`;
}
