// What the owner has asked for: tasks and reminders.

import { call, useCall } from "../../shell/api.js";
import { useLatest, useMore } from "../../shell/paging.js";
import { Card, Confirm, Empty, Heading, Loaded, State } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { home, t, when } from "../../shell/words.js";

const SOONEST = 8;
const STATES = {
  proposed: ["刚接下", "Just taken on", "accent"],
  locked: ["正在忙", "At work", "accent"],
  idle: ["暂时搁着", "Idle"],
};

const stateOf = ({ state, locked }) => (state === "proposed" ? state : locked ? "locked" : "idle");

export function Tasks() {
  const { limit, latest, earlier } = useLatest("tasks");
  const task = (each) =>
    html`<li key=${each.id}>
      <${Heading} of=${each} text=${each.title}>
        <${State} table=${STATES} state=${stateOf(each)} />
      <//>
      <small>${t("上次有动静：", "Last active: ")}${when(each.active_at)}</small>
      <${Closing} task=${each} />
    </li>`;
  const busy = t(
    `忙完之前，${home.name} 不会主动找你闲聊。`,
    `Until the work is done, ${home.name} starts no idle chat.`,
  );
  return html`<${Card} title=${t("手上的任务", "Open tasks")}>
    <${Loaded} from=${useCall("task.list", { unfinished: true, limit })}>
      ${({ tasks, lock_held }) =>
        html`${lock_held && html`<p class="soft">${busy}</p>`}
        ${
          tasks.length
            ? html`<ul class="list">
                  ${latest(tasks).map(task)}
                </ul>
                ${earlier(tasks)}`
            : html`<${Empty}>
                ${t("手上没有任务。有事就在聊天里交代。", "No task is open. Hand one over in the chat.")}
              <//>`
        }`}
    <//>
  <//>`;
}

function Closing({ task: { id, title, version } }) {
  const ending = (outcome, label, effect) =>
    html`<${Confirm}
      class="small"
      label=${label}
      does=${() => call("task.close", { id, outcome, version })}
    >
      <p class="said">${title}</p>
      <p class="soft">${effect}</p>
    <//>`;
  return html`<div class="row">
    ${ending(
      "completed",
      t("标为完成", "Mark done"),
      t(
        `这件事会记作完成，${home.name} 不再接着做。`,
        `It counts as done, and ${home.name} does no more of it.`,
      ),
    )}
    ${ending(
      "dismissed",
      t("不用做了", "Call off"),
      t(
        `${home.name} 不再接着做。这不算完成，也不算失败。`,
        `${home.name} does no more of it. It counts as neither done nor failed.`,
      ),
    )}
  </div>`;
}

export function Reminders() {
  const { limit, more } = useMore("reminders", SOONEST, Infinity);
  return html`<${Card} title=${t("提醒", "Reminders")}>
    <${Loaded} from=${useCall("reminder.list")}>
      ${({ reminders }) =>
        reminders.length
          ? html`<ul class="list">
                ${reminders.slice(0, limit).map(reminder)}
              </ul>
              ${more(reminders.length > limit)}`
          : html`<${Empty}>
              ${t(
                "没有提醒。试试说“明天九点提醒我喂猫”。",
                "No reminders. Try saying “remind me to feed the cat tomorrow at 9am”.",
              )}
            <//>`}
    <//>
  <//>`;
}

function reminder({ id, text, timing, warning, needs_review, rrule, routine }) {
  return html`<li key=${id}>
    <${Heading} of=${{ id, needs_review }} text=${text}>
      <${Confirm}
        class="small"
        label=${t("不用提醒了", "Remove reminder")}
        does=${() => call("reminder.cancel", { id })}
      >
        <p class="said">${text}</p>
        <p class="soft">
          ${timing}${rrule && t("。以后的每一次都会取消。", ". Every repeat goes with it.")}
        </p>
      <//>
    <//>
    <small>${timing}${routine && t(" · 每次现想怎么说", " · worded afresh each time")}</small>
    ${warning && html`<small class="notice">${warning}</small>`}
  </li>`;
}
