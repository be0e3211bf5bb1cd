import { call } from "../../shell/api.js";
import { Confirm, Heading, State, Why } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { day, locale, t } from "../../shell/words.js";
import { Grounds, Lacks } from "./grounds.js";

const STATES = {
  proposed: ["等待回顾", "Awaits review", "accent"],
  applied: ["生效中", "In force", "good"],
  refused: ["没有通过", "Refused", "warn"],
  reverted: ["已撤回", "Reverted"],
};

const figure = (value, options) =>
  value.toLocaleString(locale(), { maximumFractionDigits: 2, ...options });

function title({ parameter, step, before, after }, label) {
  const baseline = parameter === "baseline";
  const move =
    after === null
      ? figure(step, { signDisplay: "always" }) + (baseline ? "" : "%")
      : `${figure(before)} → ${figure(after)}${baseline ? "" : t(" 小时", " hours")}`;
  return baseline
    ? t(`平时的${label} ${move}`, `Usual ${label} ${move}`)
    : t(`${label}消退一半的时间 ${move}`, `Time for ${label} to fade by half ${move}`);
}

export function Change({ change, label }) {
  const { state, check, reverted_at } = change;
  const text = title(change, label);
  const lapsed = change.needs_review && state === "applied";
  const line = (name, subject, words) =>
    html`<p class="growth-line">
      <small>${name}</small><${Why} subject=${subject} class="said">${words}<//>
    </p>`;
  return html`<li>
    <${Heading} of=${change} text=${text}>
      ${!lapsed && html`<${State} table=${STATES} state=${state} />`}
    <//>
    <small>
      ${t(`${day(change.proposed_at)} 提出`, `Proposed: ${day(change.proposed_at)}`)}
      ${reverted_at && t(` · ${day(reverted_at)} 撤回`, ` · reverted: ${day(reverted_at)}`)}
    </small>
    <${Lacks} lacks=${change.lacks} past=${state !== "proposed"} />
    ${line(t("理由", "Reason"), change.id, change.proposed_for)}
    ${line(t("特质", "Trait"), change.trait_id, change.trait)}
    ${check && line(t("已应验", "Came true"), check.id, check.text)}
    <${Grounds} of=${change} />
    ${
      state === "applied" &&
      html`<div class="growth-act">
        <${Confirm}
          class="small"
          label=${t("撤回", "Revert")}
          does=${() => call("growth.revert", { id: change.id })}
        >
          <p>${text}</p>
          <p class="soft">
            ${t(
              "这项改变会立刻失效，特质和记录都留着。要再改一次，得有新的依据。",
              "This change ends at once. The trait and the record stay, and to make it again takes new evidence.",
            )}
          </p>
        <//>
      </div>`
    }
  </li>`;
}
