// The frame around the views.

import { call, follow, link, useCall } from "./api.js";
import { Evidence } from "./evidence.js";
import { broken, refusal } from "./faults.js";
import { address, place, questioned } from "./place.js";
import { switchTheme } from "./theme.js";
import { html, narrow, render, useErrorBoundary, useLayoutEffect, useState } from "./ui.js";
import { home, locale, t, when } from "./words.js";

// Each view's names, and its icon as a path in a box of 24. Its code is views/KEY.js.
const VIEWS = {
  now: { names: ["此刻", "Now"], path: "M3 13h4l3-7 4 12 3-5h4" },
  chat: { names: ["聊天", "Chat"], path: "M4 5h16v11h-9l-4 4v-4H4z" },
  memory: {
    names: ["记忆", "Memory"],
    path: "M12 7v13M12 7C10 5 6 5 3 5v13c3 0 7 0 9 2 2-2 6-2 9-2V5c-3 0-7 0-9 2",
  },
  profile: {
    names: ["关于你", "Profile"],
    path: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4 21c0-4 4-6 8-6s8 2 8 6",
  },
  graph: {
    names: ["关系", "Graph"],
    path: "M4 5h4v4H4zM16 7h4v4h-4zM9 16h4v4H9zM8 7l8 2M7 9l3 7M17 11l-5 5",
  },
  doings: { names: ["在做", "Doings"], path: "M6 21V4M6 5h13l-3 4 3 4H6" },
  growth: {
    names: ["成长", "Growth"],
    path: "M12 21v-9M12 14c-5 0-7-3-7-7 5 0 7 3 7 7M12 11c0-4 2-7 7-7 0 4-2 7-7 7",
  },
  bond: {
    names: ["羁绊", "Bond"],
    path: "M12 20C2 13 2 5 8 5c2 0 3 1 4 3 1-2 2-3 4-3 6 0 6 8-4 15",
  },
  upkeep: { names: ["照看", "Upkeep"], path: "M4 7h16M4 12h16M4 17h16M9 5v4M16 10v4M8 15v4" },
  settings: {
    names: ["设置", "Settings"],
    path: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
  },
};
const GUIDE = "welcome"; // stands alone, outside the frame
const MOON = "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10";

const icon = (path) => html`<svg viewBox="0 0 24 24" aria-hidden="true"><path d=${path} /></svg>`;

const known = (view) => (Object.hasOwn(VIEWS, view) ? view : "now");
const load = (path) => import(`../${path}.js`);

function App() {
  const { data: status, error } = useCall("status");
  const { view, params } = place.use();
  useLayoutEffect(() => questioned.set(null), [view, params]);
  useLayoutEffect(() => scrollTo(0, 0), [view]);
  const isNarrow = narrow.use();
  if (!status) return html`<main aria-busy=${!error}><${Notice} fault=${error} /></main>`;

  Object.assign(home, status);
  document.documentElement.lang = locale();
  if (view === GUIDE) {
    document.title = home.name;
    return html`<main data-view=${GUIDE}>
      <${Notice} fault=${status.settings_error_text} />
      <${Contained}><${Lazy} path="views/settings/guide" params=${params} /><//>
    </main>`;
  }
  const chosen = known(view);
  document.title = `${home.name} · ${t(...VIEWS[chosen].names)}`;
  const entry = ([key, { names, path }]) =>
    html`<a href=${address(key)} aria-current=${key === chosen ? "page" : null}>
      ${icon(path)}<span>${t(...names)}</span>
    </a>`;
  // A phone's bar has no room for one more, so there Settings is in the header.
  const listed = Object.entries(VIEWS).filter(([key]) => !isNarrow || key !== "settings");
  const settings = html`<a class="icon" href=${address("settings")} aria-label=${t(...VIEWS.settings.names)}>
    ${icon(VIEWS.settings.path)}
  </a>`;
  return html`<nav aria-label=${t("页面", "Views")}>
      <b class="name">${home.name}</b>${listed.map(entry)}
    </nav>
    <main data-view=${chosen}>
      <header>
        <h1>${t(...VIEWS[chosen].names)}</h1>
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
        ${isNarrow && settings}
      </header>
      <${Notice}
        fault=${[status.settings_error_text, ...status.store_faults_text].filter(Boolean).join("\n")}
      />
      <${Contained} key=${chosen}><${Lazy} path="views/${chosen}" params=${params} /><//>
    </main>
    <${Contained}
      ><${Afterwards}><${Lazy} path="figure/figure" /><//
    ><//>
    <${Evidence} />`;
}

/** Fetched when it is first shown, since all the views together are some fifty files. */
function Lazy({ path, params }) {
  const [{ module, error }, setLoaded] = useState({});
  useLayoutEffect(() => {
    load(path).then(
      (module) => setLoaded({ module }),
      (error) => setLoaded({ error }),
    );
  }, []);
  if (error)
    return html`<p class="fault" role="alert">
      ${t("页面有一部分没有载入，请刷新。", "Part of the page did not load. Reload the page.")}
    </p>`;
  return module ? html`<${module.default} params=${params} />` : html`<div aria-busy="true"></div>`;
}

/** Holds its content back until the first view has loaded, so as not to slow that. */
function Afterwards({ children }) {
  const [due, setDue] = useState(false);
  useLayoutEffect(() => {
    if (due) return;
    const watcher = new MutationObserver(() => {
      if (!document.querySelector('[aria-busy="true"]')) setDue(true);
    });
    watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
    return () => watcher.disconnect();
  }, [due]);
  return due && children;
}

function Notice({ fault }) {
  const text = {
    up: fault,
    down: t(
      "联系不上 Kin，正在重试。可以用 kin status 查看原因。",
      "Kin is out of reach; trying again. `kin status` can tell why.",
    ),
    refused: refusal(401),
  }[link.use()];
  return text && html`<p class="notice said" role="alert">${text}</p>`;
}

/** A fault in one part leaves the rest of the page standing. */
function Contained({ children }) {
  const [error] = useErrorBoundary((fault) => reportError(fault));
  return error ? html`<p class="fault" role="alert">${broken()}</p>` : children;
}

/** An address that names a view is left alone. */
async function guideIfNew() {
  // Until the first `status`, `home.language` is the browser's. A refusal leaves the usual page.
  const { due } = await call("guide.begin", { language: home.language }).catch(() => ({}));
  if (!due) return;
  history.replaceState(null, "", address(GUIDE));
  place.set({ view: GUIDE, params: {} });
}

// Only a head start: `Lazy` reports a failure.
load(`views/${known(place.get().view)}`).catch(() => {});
if (!location.hash) await guideIfNew();
await follow();
render(html`<${App} />`, document.body);
