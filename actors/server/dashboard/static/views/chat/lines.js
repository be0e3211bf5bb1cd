// The lines of the conversation, under their days.

import { Tag, Why, withCommands } from "../../shell/parts.js";
import { address } from "../../shell/place.js";
import { html } from "../../shell/ui.js";
import { channelName, clock, day, home, t, who, word } from "../../shell/words.js";
import { Attachment, nameOf, Quoted, Work } from "./carried.js";
import { revise } from "./draft.js";
import { Greeting, Portrait } from "./portrait.js";
import { useShown } from "./shown.js";

const RECEIPTS = {
  unsent: ["等待发送", "Not sent yet"],
  sending: ["发送中", "Sending"],
  accepted: ["已送达", "Delivered"],
  read: ["已读", "Read"],
  unconfirmed: ["不确定是否送达", "May not have arrived"],
  rejected: ["被拒收", "Refused"],
  cancelled: ["已取消，没有发出", "Cancelled, never sent"],
};
const TONES = { unconfirmed: "warn", rejected: "bad", cancelled: "" };
const UNASKED = { proactive: ["主动找你", "Wrote first"], reminder: ["提醒", "Reminder"] };

/** `opened` is a date. The first day from then on is marked, to be scrolled to. */
export function Lines({ lines, opened, greeting, portrait }) {
  const calendar = new Intl.DateTimeFormat("sv", { timeZone: home.timezone }); // 2026-03-02
  const dates = lines.map((line) => calendar.format(new Date(line.at)));
  const first = dates.findIndex((date) => date >= opened);
  const divider = (line, index) =>
    html`<li key=${dates[index]} class="day ${index === first ? "opened" : ""}">
      ${day(line.at)}
    </li>`;
  return html`<ol class=${portrait ? "portrayed" : ""}>
    ${greeting && html`<${Greeting} text=${greeting} portrait=${portrait} />`}
    ${lines.flatMap((line, index) => [
      ...(dates[index] === dates[index - 1] ? [] : [divider(line, index)]),
      html`<${Line}
        key=${line.id}
        line=${line}
        next=${lines[index + 1]}
        portrait=${isKins(line) && !isKins(lines[index - 1]) && portrait}
      />`,
    ])}
  </ol>`;
}

// Other people in an imported chat are on Kin's side too, under their own names.
const isKins = (line) =>
  line?.role === "kin" && line.kind !== "notice" && (line.speaker ?? home.name) === home.name;

function Line({ line, next, portrait }) {
  const bubble = useShown(line);
  const isNotice = line.kind === "notice";
  const time = clock(line.at);
  function quote() {
    const text = line.text || line.attachments.map(nameOf).join(", ");
    revise({ quote: { source_id: line.source_id, role: line.role, speaker: line.speaker, text } });
  }
  return html`<li class="line ${isNotice ? "aside" : line.role}" data-state=${line.state}>
    ${portrait && html`<${Portrait} version=${portrait} />`}
    <small class=${line.speaker || isNotice ? "said" : "unseen"}
      >${isNotice ? t("系统通知", "Notice") : who(line)}</small
    >
    ${line.quote && html`<${Quoted} quote=${line.quote} />`}
    ${line.attachments.map((_, index) => html`<${Attachment} line=${line} index=${index} />`)}
    <p class="said bubble" ref=${bubble} hidden=${!line.text}>
      ${line.work ? html`<${Work} work=${line.work} />` : isNotice ? withCommands(line.text) : line.text}
    </p>
    <small class="row">
      ${
        Object.hasOwn(UNASKED, line.kind) &&
        next?.message_id !== line.message_id &&
        html`<${Why} subject=${line.bubble_id} class="tag accent">${word(UNASKED, line.kind)}<//>`
      }
      ${
        line.source_id
          ? html`<a
              href=${address("memory", { source: line.source_id })}
              title=${t("在记忆里打开", "Open in Memory")}
              >${time}</a
            >`
          : html`<span>${time}</span>`
      }
      ${line.channel && html`<span class="said">${channelName(line.channel)}</span>`}
      ${line.state && html`<${Receipt} state=${line.read ? "read" : line.state} />`}
      ${
        line.source_id &&
        html`<button class="quote-it" onClick=${quote}>${t("引用", "Quote")}</button>`
      }
      ${
        line.role === "owner" &&
        !home.models.reply &&
        html`<${Why} subject=${line.source_id}>
          ${t(`${home.name} 怎么想`, `What ${home.name} made of it`)}
        <//>`
      }
    </small>
  </li>`;
}

function Receipt({ state }) {
  const text = word(RECEIPTS, state);
  return state in TONES
    ? html`<${Tag} tone=${TONES[state]}>${text}<//>`
    : html`<span>${text}</span>`;
}
