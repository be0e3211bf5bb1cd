// What Kin has drawn from the messages: facts, events and understandings.

import { useCall } from "../../shell/api.js";
import { useFound } from "../../shell/paging.js";
import { Empty, Loaded, ReviewTag, Tag, Why } from "../../shell/parts.js";
import { useKept } from "../../shell/place.js";
import { html } from "../../shell/ui.js";
import { day, days, home, locale, t, word } from "../../shell/words.js";
import { Correct } from "./correct.js";
import { Forget } from "./forget.js";
import { SaidList } from "./messages.js";

const ENDED = {
  superseded: ["过去如此", "Once true"],
  corrected: ["已更正", "Corrected"],
  withdrawn: ["已撤回", "Withdrawn"],
};
const BASES = {
  explicit: ["你说的", "You said so"],
  inferred: ["推测", "Inferred"],
  internal_thought: ["自己想的", "Its own thought"],
};

/** `read(limit)` is a hook that asks for the list, and `field` names the list in its answer. */
function Shelf({ read, field, Item, query, empty }) {
  const { limit, more } = useFound();
  const nothing = query
    ? t("没有找到。试试少写几个词。", "Nothing was found. Try fewer words.")
    : empty;
  const list = (items) =>
    html`<ul class="list">
        ${items.map((item) => html`<${Item} key=${item.id} item=${item} />`)}
      </ul>
      ${more(items)}`;
  return html`<${Loaded} from=${read(limit)}>
    ${(data) => (data[field].length ? list(data[field]) : html`<${Empty}>${nothing}<//>`)}
  <//>`;
}

export function Facts({ query }) {
  const [history, setHistory] = useKept("history", false);
  return html`<header>
      <h2>${t("从你的话里知道的", "Learned from your words")}</h2>
      <label class="row soft">
        <input type="checkbox" checked=${history} onChange=${() => setHistory(!history)} />
        ${t("包括过去的和更正过的", "Include past and corrected")}
      </label>
    </header>
    <${Shelf}
      read=${(limit) => useCall("facts.list", { query, history, limit })}
      field="facts"
      Item=${Fact}
      query=${query}
      empty=${t(
        `还没有记下事实。聊聊你的生活，${home.name} 会记下来；没有模型时，只记“我对花生过敏”这样直白的话。`,
        `No facts yet. Talk about your life, and ${home.name} will note them. With no model, it notes only plain statements, such as “I'm allergic to peanuts”.`,
      )}
    />`;
}

/** A year, a month or a day, as exact as the owner gave it. */
function period(text) {
  const [, month, date] = text.split("-");
  const parts = { year: "numeric", month: month && "short", day: date && "numeric" };
  return new Date(text).toLocaleDateString(locale(), { ...parts, timeZone: "UTC" });
}

function Fact({ item: fact }) {
  const { id, text, state, since, until } = fact;
  const span = [
    since && t(`${period(since)}起`, `from ${period(since)}`),
    until && t(`${period(until)}为止`, `until ${period(until)}`),
    t(`${day(fact.said_at)}说的`, day(fact.said_at)),
  ];
  return html`<li>
    <p class="row">
      <${Why} subject=${id} class="said">${text}<//>
      ${fact.kind === "instruction" && html`<${Tag} tone="accent">${t("要求", "Instruction")}<//>`}
      ${state !== "current" && html`<${Tag}>${word(ENDED, state)}<//>`}
      <${ReviewTag} of=${fact} />
    </p>
    <div class="row">
      <small class="grow">${span.filter(Boolean).join(" · ")}</small>
      ${
        ["current", "superseded"].includes(state) &&
        html`<${Correct}
          subject=${id}
          text=${text}
          fresh
          hint=${t(
            "用你自己的话说说实际是怎样的。这一条马上就不作数了，以你的话为准。",
            "Say what is true, in your own words. This stops counting at once, and what you say takes its place.",
          )}
        />`
      }
      ${fact.evidence_ids.length > 0 && html`<${Forget} ids=${fact.evidence_ids} behind />`}
    </div>
  </li>`;
}

export function Events({ query }) {
  return html`<h2>${t("发生过的事", "What has happened")}</h2>
    <${Shelf}
      read=${(limit) => useCall("events.list", { query, limit })}
      field="events"
      Item=${Event}
      query=${query}
      empty=${t(
        `还没有整理出经历。多聊一些，${home.name} 会把相关的话归到一起。`,
        `No events yet. Keep talking, and ${home.name} will gather what belongs together.`,
      )}
    />`;
}

function Event({ item: event }) {
  const [open, setOpen] = useKept(event.id, false);
  const told = useCall("events.read", open ? { id: event.id } : null);
  const count = event.source_ids.length;
  return html`<li>
    <h3 class="row">
      <${Why} subject=${event.id} class="said">${event.name}<//>
      ${event.summary_stale && html`<${Tag}>${t("摘要待更新", "Summary is behind")}<//>`}
    </h3>
    ${event.summary && html`<p class="said">${event.summary}</p>`}
    <div class="row">
      <small class="grow">${days(event.first_at, event.last_at)}</small>
      <button class="button small" aria-expanded=${open} onClick=${() => setOpen(!open)}>
        ${t(`${count} 条原话`, count === 1 ? "1 message" : `${count} messages`)}
      </button>
    </div>
    <${Loaded} from=${told}>${({ messages }) => html`<${SaidList} said=${messages} />`}<//>
  </li>`;
}

export function Understandings({ query }) {
  return html`<h2>${t(`${home.name} 是怎么理解的`, `What ${home.name} took things to mean`)}</h2>
    <${Shelf}
      read=${(limit) => useCall("understandings.list", { query, limit })}
      field="understandings"
      Item=${Understanding}
      query=${query}
      empty=${t(
        `还没有什么理解。说一件你在意的事，就能在这里看到 ${home.name} 怎么想。`,
        `Nothing yet. Mention something that matters to you, and see here how ${home.name} took it.`,
      )}
    />`;
}

function Understanding({ item }) {
  return html`<li>
    <p class="row">
      <${Why} subject=${item.id} class="said">${item.meaning}<//>
      <${Tag}>${word(BASES, item.basis)}<//>
      <${ReviewTag} of=${item} />
    </p>
    <div class="row">
      <small class="grow">${day(item.at)}</small>
      <${Correct}
        subject=${item.id}
        text=${item.meaning}
        fresh
        hint=${t(
          "你实际是什么意思？你的话会取代这条理解。",
          "What did you mean? Your words take the place of this understanding.",
        )}
      />
    </div>
  </li>`;
}
