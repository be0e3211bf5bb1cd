// What still matters to Kin, and what it means to do.

import { Card, Empty, ReviewTag, Tag, Why } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { number, t, when, word } from "../../shell/words.js";

const ENDED = ["resolved", "archived", "completed", "abandoned"];
const ENDED_SHOWN = 3;
const KINDS = {
  care: ["牵挂", "Care"],
  anticipation: ["期待", "Looking forward"],
  curiosity: ["好奇", "Curious"],
  distress: ["难处", "A hard time"],
  shared_plan: ["约定", "Shared plan"],
  contact: ["想说", "To say"],
  explore: ["想探索", "To explore"],
  create: ["想创作", "To make"],
};
const STATES = {
  easing: ["缓和了", "Easing"],
  resolved: ["了结了", "Resolved"],
  archived: ["放下了", "Set aside"],
  in_progress: ["正在做", "Under way"],
  waiting: ["在等", "Waiting"],
  completed: ["做到了", "Done"],
  abandoned: ["放下了", "Let go"],
};
const ANSWERS = {
  proposed: ["等你答复", "Awaits your answer"],
  accepted: ["你答应了", "You agreed"],
  waiting: ["你说晚点", "You said later"],
  declined: ["你拒绝了", "You declined"],
  completed: ["你做到了", "You did it"],
};

/** The daemon says whether and when, since a due time alone knows nothing of pauses. */
function followUp({ code, text, until }) {
  return code === "follow_up_ahead"
    ? html`<small>${t(`${when(until)} 之后会问问`, `Will ask after ${when(until)}`)}</small>`
    : html`<small class="said">${text}</small>`;
}

export const Concerns = ({ concerns, reasons }) =>
  html`<${Matters}
    title=${t("心事", "On its mind")}
    entries=${concerns}
    weight=${(concern) => concern.intensity}
    detail=${({ id, owner_request: request }) => [
      reasons.filter(({ about }) => about === id).map(followUp),
      request &&
        html`<p class="row">
          <small class="said">${t("请你：", "Asks you: ")}${request.action}</small>
          <${Tag}>${word(ANSWERS, request.status)}<//>
        </p>`,
    ]}
    empty=${t("没有心事。说一件你惦记的事，它会记在心上。", "Nothing yet. Mention something that is coming up, and it will keep it in mind.")}
  />`;

export const Desires = ({ desires }) =>
  html`<${Matters}
    title=${t("念头", "Wants to")}
    entries=${desires}
    weight=${(desire) => desire.strength}
    detail=${({ expires_at: end }) => html`<small>${t(`留到 ${when(end)}`, `Keeps until ${when(end)}`)}</small>`}
    empty=${t("还没有想做的事。念头会从聊天里长出来。", "Nothing yet. Wishes grow out of your talks.")}
  />`;

function Matters({ title, entries, weight, detail, empty }) {
  const over = (entry) => ENDED.includes(entry.state);
  const live = entries.filter((each) => !over(each)).sort((a, b) => weight(b) - weight(a));
  const shown = [...live, ...entries.filter(over).slice(-ENDED_SHOWN).reverse()];
  const item = (entry) =>
    html`<li key=${entry.id} class=${over(entry) ? "soft" : ""}>
      <${Why} class="said" subject=${entry.id}>${entry.content}<//>
      <p class="row">
        <${Tag} tone=${over(entry) ? "" : "accent"}>${word(KINDS, entry.kind)}<//>
        ${entry.state in STATES && html`<${Tag}>${word(STATES, entry.state)}<//>`}
        <${ReviewTag} of=${entry} />
        ${!over(entry) && html`<small>${t("分量", "Weight")} ${number(weight(entry))}</small>`}
      </p>
      ${!over(entry) && detail(entry)}
    </li>`;
  return html`<${Card} title=${title}>
    ${
      shown.length
        ? html`<ul class="list">
            ${shown.map(item)}
          </ul>`
        : html`<${Empty}>${empty}<//>`
    }
  <//>`;
}
