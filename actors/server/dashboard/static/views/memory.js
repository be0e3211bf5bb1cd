// What Kin remembers: search it, read it, correct it, forget it.

import { Card, Tabs } from "../shell/parts.js";
import { html, useLayoutEffect, useState } from "../shell/ui.js";
import { t } from "../shell/words.js";
import { Events, Facts, Understandings } from "./memory/learned.js";
import { Messages } from "./memory/messages.js";
import { Original } from "./memory/original.js";
import { look, looking } from "./memory/looking.js";

const SHELVES = {
  messages: [Messages, ["原话", "Messages"]],
  facts: [Facts, ["事实", "Facts"]],
  events: [Events, ["经历", "Events"]],
  understandings: [Understandings, ["理解", "Meanings"]],
};

export default function Memory({ params }) {
  const { forgets, done } = looking.use();
  useLayoutEffect(() => () => look({ done: null }), []);
  useLayoutEffect(() => void (params.source && look({ done: null })), [params.source]);
  // A forget changes the key, which drops every answer that was read before it.
  return html`<div class="stack memory" key=${forgets}>
    ${done && html`<p class="done" role="status">${done}</p>`}
    ${
      params.source
        ? html`<${Original} key=${params.source} id=${params.source} />`
        : html`<${Shelves} />`
    }
  </div>`;
}

function Shelves() {
  const { query, deep, shelf } = looking.use();
  const [Shelf] = SHELVES[shelf];
  return html`<${Search} />
    <${Tabs}
      label=${t("记忆的种类", "Kinds of memory")}
      tabs=${Object.entries(SHELVES).map(([key, [, names]]) => [key, t(...names)])}
      chosen=${shelf}
      choose=${(key) => look({ shelf: key, done: null })}
    />
    <${Card}><${Shelf} key=${query} query=${query} deep=${deep} /><//>`;
}

function Search() {
  const { query, shelf } = looking.use();
  const [typed, setTyped] = useState(query);
  function submit(event) {
    event.preventDefault();
    look({ query: typed.trim(), done: null });
  }
  function type({ target: { value } }) {
    setTyped(value);
    if (!value) look({ query: "" });
  }
  const hint =
    shelf === "messages"
      ? t("一个词、一个问题，或“上周二”", "Words, or a date")
      : t("输入关键词", "Keywords");
  return html`<form class="row" role="search" onSubmit=${submit}>
    <input
      class="grow"
      type="search"
      autocomplete="off"
      aria-label=${t("搜索记忆", "Search memory")}
      placeholder=${hint}
      value=${typed}
      onInput=${type}
    />
    <button class="button primary">${t("搜索", "Search")}</button>
  </form>`;
}
