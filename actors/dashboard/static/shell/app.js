// The frame around the views.

import { Figure } from "../figure/figure.js";
import { Bond } from "../views/bond.js";
import { Chat } from "../views/chat.js";
import { Doings } from "../views/doings.js";
import { Graph } from "../views/graph.js";
import { Growth } from "../views/growth.js";
import { Memory } from "../views/memory.js";
import { Now } from "../views/now.js";
import { Upkeep } from "../views/upkeep.js";
import { follow, link, useCall } from "./api.js";
import { Evidence } from "./evidence.js";
import { address, place, questioned } from "./place.js";
import { switchTheme } from "./theme.js";
import { html, render, useErrorBoundary, useLayoutEffect } from "./ui.js";
import { home, locale, t, when } from "./words.js";

// Each view's component, its names, and its icon as a path in a box of 24.
const VIEWS = new Map([
  ["now", [Now, ["此刻", "Now"], "M3 13h4l3-7 4 12 3-5h4"]],
  ["chat", [Chat, ["聊天", "Chat"], "M4 5h16v11h-9l-4 4v-4H4z"]],
  [
    "memory",
    [
      Memory,
      ["记忆", "Memory"],
      "M12 7v13M12 7C10 5 6 5 3 5v13c3 0 7 0 9 2 2-2 6-2 9-2V5c-3 0-7 0-9 2",
    ],
  ],
  [
    "graph",
    [Graph, ["关系", "Graph"], "M4 5h4v4H4zM16 7h4v4h-4zM9 16h4v4H9zM8 7l8 2M7 9l3 7M17 11l-5 5"],
  ],
  ["doings", [Doings, ["在做", "Doings"], "M6 21V4M6 5h13l-3 4 3 4H6"]],
  [
    "growth",
    [
      Growth,
      ["成长", "Growth"],
      "M12 21v-9M12 14c-5 0-7-3-7-7 5 0 7 3 7 7M12 11c0-4 2-7 7-7 0 4-2 7-7 7",
    ],
  ],
  ["bond", [Bond, ["羁绊", "Bond"], "M12 20C2 13 2 5 8 5c2 0 3 1 4 3 1-2 2-3 4-3 6 0 6 8-4 15"]],
  ["upkeep", [Upkeep, ["照看", "Upkeep"], "M4 7h16M4 12h16M4 17h16M9 5v4M16 10v4M8 15v4"]],
]);
const MOON = "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10";

const icon = (path) => html`<svg viewBox="0 0 24 24" aria-hidden="true"><path d=${path} /></svg>`;

function App() {
  const { data: status, error } = useCall("status");
  const { view, params } = place.use();
  useLayoutEffect(() => questioned.set(null), [view, params]);
  useLayoutEffect(() => scrollTo(0, 0), [view]);
  if (!status) return html`<main aria-busy=${!error}><${Notice} fault=${error} /></main>`;

  Object.assign(home, status);
  const chosen = VIEWS.has(view) ? view : "now";
  const [View, names] = VIEWS.get(chosen);
  document.documentElement.lang = locale();
  document.title = `${home.name} · ${t(...names)}`;
  const entry = ([key, [, label, path]]) =>
    html`<a href=${address(key)} aria-current=${key === chosen ? "page" : null}>
      ${icon(path)}<span>${t(...label)}</span>
    </a>`;
  return html`<nav aria-label=${t("页面", "Views")}>
      <b class="name">${home.name}</b>${[...VIEWS].map(entry)}
    </nav>
    <main data-view=${chosen}>
      <header>
        <h1>${t(...names)}</h1>
        <time
          >${status.simulated_clock && t("模拟时钟 · ", "Simulated clock · ")}${when(status.now)}</time
        >
        <button
          class="icon"
          aria-label=${t("切换明暗", "Switch light and dark")}
          onClick=${switchTheme}
        >
          ${icon(MOON)}
        </button>
      </header>
      <${Notice}
        fault=${[status.settings_error, ...status.store_faults].filter(Boolean).join("\n")}
      />
      <${Contained} key=${chosen}><${View} params=${params} /><//>
    </main>
    <${Contained}><${Figure} /><//>
    <${Evidence} />`;
}

function Notice({ fault }) {
  const text = {
    up: fault,
    down: t(
      "联系不上 Kin，正在重试。可以用 kin status 查看原因。",
      "Kin is out of reach; trying again. `kin status` can tell why.",
    ),
    refused: t(
      "口令变了。请重新运行 kin dashboard。",
      "The token has changed. Run `kin dashboard` again.",
    ),
  }[link.use()];
  return text && html`<p class="notice said" role="alert">${text}</p>`;
}

/** A fault in one part leaves the rest of the page standing. */
function Contained({ children }) {
  const [error] = useErrorBoundary((fault) => reportError(fault));
  return error ? html`<p class="fault" role="alert">${String(error)}</p>` : children;
}

await follow();
render(html`<${App} />`, document.body);
