// What the graph's parts are called, and how each kind is drawn.

import { Tag } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { day, t, word } from "../../shell/words.js";

export const KINDS = {
  person: ["人物", "Person"],
  event: ["事件", "Event"],
  sitting: ["一次聊天", "A talk"],
  volume: ["篇章", "Chapter"],
  finding: ["发现", "Finding"],
  share: ["分享", "Telling"],
  work: ["作品", "Work"],
};

/** A shape as well as a colour, for those who cannot tell the colours apart. */
export const LOOKS = {
  person: ["ellipse", "--accent"],
  event: ["round-rectangle", "--cool"],
  sitting: ["round-rectangle", "--cool"],
  volume: ["hexagon", "--soft"],
  finding: ["diamond", "--good"],
  share: ["tag", "--good"],
  work: ["triangle", "--warn"],
};

const RELATIONS = {
  raised: ["提起了", "raised"],
  took_part: ["参与了", "took part in"],
  told: ["讲了", "told"],
  knows: ["认识", "knows"],
  led_to: ["引出了", "led to"],
  changed: ["改变了", "changed"],
  related: ["关联到", "relates to"],
  part_of: ["属于", "is part of"],
};
const TELLINGS = {
  new: ["第一次讲", "for the first time"],
  news: ["有了新进展", "as news"],
  reflection: ["又想了想", "on reflection"],
  reminiscence: ["回忆起来", "looking back"],
  repeat: ["又讲了一遍", "once again"],
};

/** A talk has no name but its time, so it goes by its day and its first words. */
export const title = ({ name, opening, first_at }) =>
  opening ? `${day(first_at)} · ${opening}` : name;
export const relation = (edge) => word(RELATIONS, edge.relation);
export const remark = (edge) =>
  edge.relation === "told" ? word(TELLINGS, edge.label) : edge.label;
export const telling = (told) => (told ? t("讲过了", "Told") : t("还没讲", "Untold"));
export const footing = (kind) =>
  kind === "association" ? t("自己的联想", "Own association") : t("有依据", "Evidenced");

export const Told = ({ told }) =>
  told !== null && html`<${Tag} tone=${told ? "good" : ""}>${telling(told)}<//>`;

export function Mark({ kind, told }) {
  const [shape, colour] = LOOKS[kind];
  const style = { color: `var(${colour})` };
  return html`<i
    class="graph-mark as-${shape} ${told === false ? "hollow" : ""}"
    style=${style}
  ></i>`;
}

export const Stroke = ({ kind }) => html`<i class="graph-stroke ${kind}"></i>`;
