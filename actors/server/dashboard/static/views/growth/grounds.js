// What a trait or a change rests on, and what it lacks.

import { Quote, Why } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { home, t, word } from "../../shell/words.js";

const QUOTED = 5;
const CONDITIONS = {
  two_experiences: ["两次不同的经历", "two separate experiences"],
  outside_support: [
    "你的话或回执作证，不能只靠自述",
    "your words or a receipt, beyond its own account",
  ],
  uncontradicted: ["应验的预测不少于落空的", "as many predictions that held as failed"],
  sound_evidence: ["没被更正或忘掉的依据", "evidence that is not corrected or forgotten"],
  standing_trait: ["一个站得住的特质", "a trait that stands"],
  three_interactions: ["三次独立的互动", "three separate interactions"],
  confirmed_check: [
    "一个事先写下、后来应验的预测",
    "a prediction, made beforehand, that came true",
  ],
  unspent_evidence: ["还没用过的依据", "evidence that has not been used already"],
  small_step: ["足够小的幅度（每次最多 2 分或 10%）", "a step within 2 points or 10%"],
  in_range: ["结果留在 0 到 100 之间", "a result between 0 and 100"],
};

export function Lacks({ lacks, past }) {
  if (!lacks.length) return null;
  const listed = lacks.map((lack) => word(CONDITIONS, lack)).join(t("；", "; "));
  return html`<p class="growth-lacks">
    ${past ? t("当时缺少：", "It lacked: ") : t("还需要：", "It still needs: ")}${listed}
  </p>`;
}

/** An entry's evidence, by class. */
export function Grounds({ of }) {
  const classes = {
    owner: t("你的原话", "Your words"),
    receipt: t("核实过的回执", "Verified receipts"),
    own_account: t(`${home.name} 的自述`, `${home.name}'s own account`),
    other: t("其他（不算数）", "Other, which does not count"),
  };
  const fold = ([key, sources]) =>
    sources.length > 0 &&
    html`<details key=${key} class="fold">
      <summary>${classes[key]} · ${sources.length}</summary>
      ${sources.slice(-QUOTED).map((said) => html`<${Quote} key=${said.source_id} said=${said} />`)}
      ${
        sources.length > QUOTED &&
        html`<p><${Why} subject=${of.id} class="link">${t("更多依据", "More evidence")}<//></p>`
      }
    </details>`;
  return Object.entries(of.evidence).map(fold);
}
