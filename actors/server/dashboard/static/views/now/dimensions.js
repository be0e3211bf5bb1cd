// The twenty dimensions. Only what an event has moved gets a figure: a baseline is no feeling.

import { Card, ReviewTag, Tag, Why } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { number, t } from "../../shell/words.js";

const at = (score) => ({ left: `${score}%` });

export function Dimensions({ state: { dimensions, grown, expression } }) {
  const gauge = ([key, dimension]) =>
    html`<${Gauge}
      key=${key}
      subject=${key}
      of=${dimension}
      grown=${grown.find((each) => each.dimension === key)}
      suspended=${expression.suspended.includes(key)}
    />`;
  const legend = html`<small class="legend">
    <span><i class="dot"></i>${t("现在", "Now")}</span>
    <span><i class="tick"></i>${t("基线", "Baseline")}</span>
    <span><i class="aim"></i>${t("正趋向", "Heading for")}</span>
  </small>`;
  return html`<${Card} class="feelings" title=${t("感受", "Feelings")} aside=${legend}>
    <div class="gauges">${Object.entries(dimensions).map(gauge)}</div>
  <//>`;
}

function Gauge({ subject, of, grown, suspended }) {
  const { label, value, baseline, target } = of;
  const felt = of.basis === "event_inferred";
  const driven = target !== baseline;
  const former = grown?.configured_baseline;
  const span = { ...at(Math.min(value, baseline)), width: `${Math.abs(value - baseline)}%` };
  const base = `${t("基线", "base")} ${number(baseline)}`;
  return html`<${Why} subject=${subject} class="gauge ${value < baseline ? "below" : ""}">
    <span class="reading" title=${base}>
      <span class="label ${felt ? "" : "soft"}">${label}</span>
      ${felt ? html`<b>${number(value)}</b>` : html`<small>${base}</small>`}
    </span>
    <span class="track" aria-hidden="true">
      ${felt && html`<i class="span" style=${span}></i>`}
      <i class="tick" style=${at(baseline)}></i>
      ${driven && html`<i class="aim" style=${at(target)}></i>`}
      ${felt && html`<i class="dot" style=${at(value)}></i>`}
    </span>
    <span class="row">
      ${driven && html`<${Tag} tone="accent">${t("趋向", "Heading for")} ${number(target)}<//>`}
      ${
        grown &&
        html`<${Tag} tone="good">
          ${t("成长", "Grown")}${former !== baseline && ` ${number(former)} → ${number(baseline)}`}
        <//>`
      }
      ${felt && suspended && html`<${Tag}>${t("暂不表露", "Held back")}<//>`}
      <${ReviewTag} of=${of} />
    </span>
  <//>`;
}
