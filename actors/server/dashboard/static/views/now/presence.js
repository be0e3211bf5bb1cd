// Whether Kin is writing, how it means to be, and where it is in its day.

import { Card, Empty, Loaded, Tag, ToSettings, Why, withCommands } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { clock, home, nextTry, t, when, word } from "../../shell/words.js";

const SIGNALS = {
  danger: ["你可能有危险", "You may be in danger"],
  serious: ["在谈严肃的事", "Something serious"],
  busy: ["你在忙", "You are busy"],
  asleep: ["你睡了", "You are asleep"],
};
const PHASES = {
  awake: ["醒着", "Awake"],
  settling: ["慢慢静下来", "Winding down"],
  drowsy: ["有点困", "Drowsy"],
  resting: ["在休息", "Resting"],
  roused: ["被叫醒了", "Roused"],
  recovering: ["正在缓过来", "Coming round"],
};

const STUCK = ["reply_fails", "reply_slow", "appraisal_fails"];

function ending(code, until) {
  if (STUCK.includes(code)) return nextTry(until);
  const at = when(until);
  return code === "follow_up_ahead" ? t(`${at} 之后`, `after ${at}`) : t(`等到 ${at}`, `until ${at}`);
}

const plain = (code, text) =>
  STUCK.includes(code)
    ? html`<span class="said fault">${withCommands(text)}</span>${" "}
        <${ToSettings} step="model">${t("去设置模型", "Set a model")}<//>`
    : html`<span class="said">${text}</span>`;

export function Outlook({ from, pending }) {
  const reason = ({ code, text, detail, about, until }) =>
    html`<li title=${detail}>
      ${about ? html`<${Why} class="said" subject=${about}>${text}<//>` : plain(code, text)}
      ${until && html`<small>${ending(code, until)}</small>`}
    </li>`;
  return html`<${Card} class="outlook">
    <${Loaded} from=${from}>
      ${({ summary, reasons, rests_on: [appraisal] }) =>
        html`<h2>${summary}</h2>
          <ul>
            ${reasons.map(reason)}
          </ul>
          <p class="row">
            ${pending && html`<${Tag} tone="warn">${t("还有些事没来得及细想", "Still has things to take in")}<//>`}
            ${appraisal && html`<small><${Why} subject=${appraisal.id} class="link">${t("上一次是怎么想的", "What it last weighed")}<//></small>`}
          </p>`}
    <//>
  <//>`;
}

export function Manner({ expression: { hints, intent, choice }, signals }) {
  const line = (subject, label, text) =>
    html`<li>
      <${Tag} tone=${label.tone}>${label.text}<//>
      <${Why} class="said" subject=${subject}>${text}<//>
    </li>`;
  const stated = (stance, text) => stance && line(stance.id, { tone: "accent", text }, stance.text);
  const hinted = { text: t("语气", "Tone") };
  const noticed = { tone: "warn", text: t("留意", "Mindful") };
  const lines = [
    stated(intent, t("想要", "Intends")),
    stated(choice, t("选择", "Chose")),
    ...hints.map(({ key, text, dimensions, evidence_ids: cited }) =>
      line(key === "safety" ? cited[0] : dimensions[0], hinted, text),
    ),
    ...signals.map(({ id }) => line(id, noticed, word(SIGNALS, id))),
  ].filter(Boolean);
  return html`<${Card} class="manner" title=${t("此刻的样子", "How it comes across")}>
    ${
      lines.length
        ? html`<ul>
            ${lines}
          </ul>`
        : html`<${Empty}
            >${t("和平常一样。聊聊你今天的事，语气会跟着变。", "Its usual self. Tell it about your day, and its tone will follow.")}<//
          >`
    }
  <//>`;
}

export function Rhythm({ rhythm: { status, phase, days, windows, bedtime, wake_time: wake } }) {
  const [from, to, present] = [bedtime, wake, clock(home.now)].map((time) => parseInt(time));
  const rests = (hour) => bedtime && (hour - from + 24) % 24 < (to - from + 24) % 24;
  const hours = Array.from(
    { length: 24 },
    (_, hour) => html`<i class=${hour === present ? "present" : rests(hour) ? "rest" : ""}></i>`,
  );
  const shape = bedtime
    ? t(`大约 ${bedtime} 休息，${wake} 醒来。`, `Rests from about ${bedtime} to ${wake}.`)
    : status === "forming"
      ? t("作息还在形成，多聊几天就有了。", "Still forming; a few more days of talk will shape it.")
      : t("还看不出固定的休息时间。", "No settled hours of rest.");
  return html`<${Card}
    title=${t("作息", "Rhythm")}
    aside=${html`<${Tag}>${word(PHASES, phase)}<//>`}
  >
    <div aria-hidden="true">
      <div class="hours">${hours}</div>
      <div class="hour-marks">
        ${[0, 6, 12, 18, 24].map((hour) => html`<small>${hour}</small>`)}
      </div>
    </div>
    <p>${shape}</p>
    <small>
      ${t(`来自你最近 ${days} 天里的 ${windows} 次聊天。`, `From your talks: ${windows}, over ${days} ${days === 1 ? "day" : "days"}.`)}
    </small>
  <//>`;
}
