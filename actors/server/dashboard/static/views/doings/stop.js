// Stopping a run, after being told what is given up with it.

import { call } from "../../shell/api.js";
import { Action, Dialog } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { t } from "../../shell/words.js";

export function Stop({ run }) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  const label = t("停下", "Stop");
  const giveUp = run.stake?.ends_plan ? t("停下并放弃计划", "Stop and abandon plan") : label;
  const postpone = () => call("exploration.postpone", { id: run.id }).then(close);
  const stop = () => call("exploration.stop", { id: run.id }).then(close);
  return html`<button class="button small" onClick=${() => setAsking(true)}>${label}</button> ${
      asking &&
      html`<${Dialog} title=${label} close=${close}>
        <p class="said">${run.question}</p>
        <p class="soft">${effect(run)}</p>
        ${run.stake && html`<p class="said">${loss(run.stake)}</p>`}
        <footer>
          <button class="button" onClick=${close}>${t("取消", "Cancel")}</button>
          ${!run.task_id && html`<${Action} does=${postpone}>${t("推迟一天", "Put off a day")}<//>`}
          <${Action} class="danger" does=${stop}>${giveUp}<//>
        </footer>
      <//>`
    }`;
}

const effect = (run) =>
  run.task_id
    ? t(
        "已有的结果会留着。你交代的这件事就不做了，不算失败。",
        "What it has so far is kept. Your task is called off, which is no failure.",
      )
    : t(
        "已有的结果会留着。停下就不会再接着做；推迟一天则什么都不放弃。",
        "What it has so far is kept. Once stopped, it is not taken up again. Putting it off gives up nothing.",
      );

function loss({ title, step, later_steps: later, ends_plan: ends }) {
  const place = t(`这是计划「${title}」的第 ${step} 步。`, `This is step ${step} of the plan “${title}”. `);
  if (ends) return place + t("停下就等于放弃整个计划。", "Stopping gives up the whole plan.");
  const lost = [step, ...later].join(t("、", ", "));
  const steps = later.length ? "steps" : "step";
  return (
    place + t(`停下会放弃第 ${lost} 步，其余的照常。`, `Stopping gives up ${steps} ${lost}. The rest go on.`)
  );
}
