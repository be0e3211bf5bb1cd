// Whether and when Kin may write first.

import { call, useCall } from "../../shell/api.js";
import { Action, Card, Loaded, Quote, Tag, useAction, Why } from "../../shell/parts.js";
import { html, useLayoutEffect, useState } from "../../shell/ui.js";
import { home, t, when } from "../../shell/words.js";

const HOUR_MS = 3_600_000;

/** The instant at which the home's clocks show a time, wherever this browser is. */
function instant(wallTime) {
  const wall = (at) => new Date(at).toLocaleString("sv", { timeZone: home.timezone });
  const asUtc = (text) => Date.parse(`${text.replace(" ", "T")}Z`);
  const closer = (guess) => guess + asUtc(wallTime) - asUtc(wall(guess));
  return new Date(closer(closer(asUtc(wallTime)))).toISOString(); // twice, for a change of offset
}

export function Pause({ pause: { paused, until } }) {
  const { run, busy, fault } = useAction();
  const forHours = (hours) => async () => {
    const { now } = await call("status");
    await call("contact.pause", { until: new Date(Date.parse(now) + hours * HOUR_MS) });
  };
  function submit(event) {
    event.preventDefault();
    run(() => call("contact.pause", { until: instant(event.target.until.value) }));
  }
  const state = paused
    ? html`<${Tag} tone="warn"
        >${until ? t(`暂停到 ${when(until)}`, `Paused until ${when(until)}`) : t("已暂停", "Paused")}<//
      >`
    : html`<${Tag} tone="good">${t("开着", "On")}<//>`;
  return html`<${Card} title=${t("主动联系", "Writing first")} aside=${state}>
    <p class="soft">
      ${t(`暂停时 ${home.name} 不会主动找你，你说话它照样回。`, `While paused, ${home.name} does not write first. It still answers you.`)}
    </p>
    <div class="row">
      <${Action}
        class="primary"
        does=${() => (paused ? call("contact.resume") : call("contact.pause"))}
      >
        ${paused ? t("恢复", "Resume") : t("暂停", "Pause")}
      <//>
      <${Action} does=${forHours(2)}>${t("停两小时", "For two hours")}<//>
      <${Action} does=${forHours(24)}>${t("停一天", "For a day")}<//>
    </div>
    <form class="row until" onSubmit=${submit}>
      <label for="until">${t("停到", "Until")}</label>
      <input id="until" name="until" type="datetime-local" max="2999-01-01T00:00" required />
      <button class="button" disabled=${busy}>${t("确定", "Set")}</button>
    </form>
    ${fault}
  <//>`;
}

export function Preferences() {
  const editors = { quiet_hours: Hours, daily_limit: Limit, while_unanswered: Unanswered };
  const item = (habit) =>
    html`<${Preference} key=${habit.name} habit=${habit} Editor=${editors[habit.name]} />`;
  return html`<${Card} title=${t("联系偏好", "Contact preferences")}>
    <${Loaded} from=${useCall("habits.list")}>
      ${({ habits }) =>
        html`<ul class="list">
          ${habits.filter(({ name }) => name in editors).map(item)}
        </ul>`}
    <//>
  <//>`;
}

function Preference({ habit: { name, value, change, said, last_set }, Editor }) {
  // What is being typed stands until the value itself changes.
  const [draft, setDraft] = useState({});
  useLayoutEffect(() => setDraft({}), [value, last_set]);
  const { run, busy, fault } = useAction();
  const [typed, kept] = [draft.typed ?? value, draft.kept ?? last_set];
  const set = (next) => setDraft({ typed: next, kept: next === "none" ? kept : next });
  function submit(event) {
    event.preventDefault();
    run(() => call("habits.set", { name, value: typed }));
  }
  const undo = () => call("habits.undo", { name }).then(() => setDraft({}));
  return html`<li>
    <form class="row" onSubmit=${submit}>
      <${Editor} value=${typed} kept=${kept} set=${set} />
      ${typed !== value && html`<button class="button primary" disabled=${busy}>${t("保存", "Save")}</button>`}
      ${fault}
    </form>
    ${said && html`<${Quote} said=${said} />`}
    ${
      change &&
      html`<div class="row">
        <small
          ><${Why} subject=${change.id}
            >${t(`你改过 · ${when(change.at)}`, `You changed this · ${when(change.at)}`)}<//
          ></small
        >
        <${Action} class="small" does=${undo}>${t("撤销", "Undo")}<//>
      </div>`
    }
  </li>`;
}

const Switch = ({ on, set, children }) =>
  html`<label class="switch">
    <input type="checkbox" checked=${on} onChange=${(event) => set(event.target.checked)} />
    ${children}
  </label>`;

/** `kept` is the value that ticking the box brings back. */
function Hours({ value, kept, set }) {
  const [start, end] = value.split("-");
  const field = (label, time, span) =>
    html`<input
      type="time"
      required
      aria-label=${label}
      value=${time}
      onInput=${(event) => set(span(event.target.value))}
    />`;
  return html`<${Switch} on=${value !== "none"} set=${(on) => set(on ? (kept ?? "22:00-08:00") : "none")}>
      ${t("免打扰时段", "Quiet hours")}
    <//>
    ${
      value !== "none" &&
      html`<span class="row">
        ${field(t("从", "From"), start, (time) => `${time}-${end}`)}–${field(t("到", "To"), end, (time) => `${start}-${time}`)}
      </span>`
    }`;
}

function Limit({ value, kept, set }) {
  return html`<${Switch} on=${value !== "none"} set=${(on) => set(on ? kept || "3" : "none")}>
      ${t("限制每天主动发几条", "Limit its messages a day")}
    <//>
    ${
      value !== "none" &&
      html`<input
        type="number"
        min="0"
        max="1000"
        required
        aria-label=${t("每天最多", "At most, a day")}
        value=${value}
        onInput=${(event) => set(event.target.value)}
      />`
    }`;
}

const Unanswered = ({ value, set }) =>
  html`<${Switch} on=${value === "on"} set=${(on) => set(on ? "on" : "off")}>
    ${t("我没回时也可以再发", "May write again before I answer")}
  <//>`;
