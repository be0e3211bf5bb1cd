// The scores over time, with the events that moved them. The daemon evaluates every point.

import { useCall } from "../../shell/api.js";
import { Card, Empty, Loaded, Tabs, Why } from "../../shell/parts.js";
import { useKept } from "../../shell/place.js";
import { html } from "../../shell/ui.js";
import { number, t, when, who } from "../../shell/words.js";
import { Plot, spoken } from "./plot.js";

const MOST = 6;
const LISTED = 3;

export function Curves({ dimensions }) {
  const [days, setDays] = useKept("days", 7);
  const [picked, pick] = useKept("curves", null);
  const history = useCall("affect.history", { days, dimensions: picked });
  const shown = picked ?? history.data?.series.map((each) => each.dimension) ?? [];
  const label = (key) => dimensions[key].label;
  const spans = [
    [1, t("一天", "Day")],
    [7, t("一周", "Week")],
    [30, t("一月", "Month")],
  ];
  const tabs = html`<${Tabs}
    tabs=${spans}
    chosen=${days}
    choose=${setDays}
    label=${t("时间范围", "Span")}
  />`;
  const chip = (key, n) =>
    html`<button
      key=${key}
      class="chip line-${n}"
      aria-label=${t(`不看${label(key)}`, `Hide ${label(key)}`)}
      onClick=${() => pick(shown.filter((each) => each !== key))}
    >
      <i></i>${label(key)}<span aria-hidden="true">×</span>
    </button>`;
  const others = Object.keys(dimensions).filter((key) => !shown.includes(key));
  const add = t("再看一项", "Add a feeling");

  return html`<${Card} class="curves" title=${t("起伏", "Ups and downs")} aside=${tabs}>
    <div class="row">
      ${shown.map(chip)}
      <select
        class="chip"
        aria-label=${add}
        value=""
        disabled=${shown.length >= MOST}
        onChange=${(event) => pick([...shown, event.target.value])}
      >
        <option value="">${add}</option>
        ${others.map((key) => html`<option key=${key} value=${key}>${label(key)}</option>`)}
      </select>
    </div>
    <${Loaded} from=${history}>
      ${(data) =>
        data.series.some((each) => each.values.at(-1) !== null)
          ? html`<${Plot} history=${data} label=${label} /><${Events}
                events=${data.events}
                label=${label}
              />`
          : html`<${Empty}
              >${t("还没有起伏可看。说一件让你开心或紧张的事，或者另选一项。", "No curve to show yet. Share something that made you glad or nervous, or pick another feeling.")}<//
            >`}
    <//>
  <//>`;
}

function Events({ events, label }) {
  const move = ({ dimension, before, after }) =>
    html`<${Why} class="tag" subject=${dimension}>
      ${label(dimension)} ${after > before ? "+" : "−"}${number(Math.abs(after - before))}
    <//>`;
  const item = ({ said, moves }) =>
    html`<li key=${said.source_id}>
      <small>${who(said)} · ${when(said.at)}</small>
      <${Why} class="said" subject=${said.source_id}>${said.text}<//>
      <p class="row">${moves.map(move)}</p>
    </li>`;
  // Words may move Kin again later, as when a follow-up falls due. They are listed once.
  const firsts = events
    .filter(spoken)
    .filter(
      ({ said }, n, all) => all.findIndex((each) => each.said.source_id === said.source_id) === n,
    );
  return html`<ol class="events">
    ${firsts.slice(-LISTED).map(item)}
  </ol>`;
}
