// What every view is made of.

import { causeOf } from "./faults.js";
import { address, useBack, why } from "./place.js";
import { html, useLayoutEffect, useRef, useState } from "./ui.js";
import { t, when, who, word, wording } from "./words.js";

export function Card({ title, aside, children, class: name = "" }) {
  return html`<section class="card ${name}">
    ${
      title &&
      html`<header>
        <h2>${title}</h2>
        ${aside}
      </header>`
    }
    ${children}
  </section>`;
}

/** Draws `children(data)` once a call has answered. The page is busy until every one has. */
export function Loaded({ from: { data, error, loading }, children }) {
  if (error) return html`<p class="fault" role="alert">${error}</p>`;
  const busy = loading && html`<div class=${data ? "" : "loading"} aria-busy="true"></div>`;
  return html`${busy}${data && children(data)}`;
}

/** Says what to do next. */
export const Empty = ({ children }) => html`<p class="empty">${children}</p>`;

/** Leads to the section of Settings whose key is `step`. */
export const ToSettings = ({ step, children }) =>
  html`<a href=${address("settings", { step })}>${children}</a>`;

/** Kin's own text, in which commands are between backticks. */
export const withCommands = (text) =>
  text.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

/** The cause of a model's fault, which is a clause, and then its remedy. */
export const Advice = ({ cause, remedy }) =>
  html`${cause}${t("。", ". ")}${withCommands(remedy)}${" "}
    <${ToSettings} step="model">${t("去设置模型", "Set a model")}<//>`;

/** `tone` is good, warn, bad or accent. */
export const Tag = ({ tone = "", children }) => html`<span class="tag ${tone}">${children}</span>`;

export const ReviewTag = ({ of }) =>
  of.needs_review && html`<${Tag} tone="warn">${t("待复核", "Under review")}<//>`;

/** Opens the evidence for a subject: a dimension's key, or any id. */
export function Why({ subject, children, class: name = "" }) {
  return html`<button class="why ${name}" aria-haspopup="dialog" onClick=${() => why(subject)}>
    ${children}
  </button>`;
}

/** From a table of `state: [zh, en, tone]`. */
export const State = ({ table, state }) =>
  html`<${Tag} tone=${table[state]?.[2]}>${word(table, state)}<//>`;

/** A record's words, which open its evidence, and then its tags and buttons. */
export const Heading = ({ of, text, children }) =>
  html`<div class="head">
    <h3><${Why} subject=${of.id} class="said">${text}<//></h3>
    <${ReviewTag} of=${of} />${children}
  </div>`;

/** A source, which leads to its place in the conversation. */
export function Quote({ said }) {
  return html`<blockquote class="quote ${said.role}">
    <p class="said">${wording(said)}</p>
    <a href=${address("memory", { source: said.source_id })}>${who(said)} · ${when(said.at)}</a>
  </blockquote>`;
}

export function Tabs({ tabs, chosen, choose, label }) {
  const tab = ([key, name]) =>
    html`<button aria-pressed=${String(key) === String(chosen)} onClick=${() => choose(key)}>
      ${name}
    </button>`;
  return html`<div class="tabs" role="group" aria-label=${label}>${tabs.map(tab)}</div>`;
}

/** Runs a write, one at a time. Gives `run(write)`, whether one is under way, and its fault. */
export function useAction() {
  const [state, setState] = useState({});
  async function run(write) {
    setState({ busy: true });
    try {
      await write();
      setState({});
    } catch (error) {
      setState({ fault: html`<p class="fault" role="alert">${causeOf(error)}</p>` });
    }
  }
  return { run, ...state };
}

export function Action({ does, children, class: name = "" }) {
  const { run, busy, fault } = useAction();
  return html`<button class="button ${name}" disabled=${busy} onClick=${() => run(does)}>
      ${children}
    </button>
    ${fault}`;
}

/** It is open for as long as it is drawn. A click outside shuts it, until something is typed. */
export function Dialog({ title, close, children, class: name = "" }) {
  const dialog = useRef();
  useLayoutEffect(() => dialog.current.showModal(), []);
  const shut = () => dialog.current.close();
  useBack(shut);
  const typed = useRef(false);
  const outside = (event) => event.target === dialog.current && !typed.current && shut();
  return html`<dialog
    ref=${dialog}
    class=${name}
    aria-label=${title}
    onClose=${close}
    onMouseDown=${outside}
    onInput=${() => (typed.current = true)}
  >
    <div class="sheet">
      <header>
        <h2>${title}</h2>
        <button class="icon" aria-label=${t("关闭", "Close")} onClick=${shut}>×</button>
      </header>
      ${children}
    </div>
  </dialog>`;
}

/** A button that asks first. `children` say what will happen, and are drawn only when it asks. */
export function Confirm({ label, does, children, class: name = "" }) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return html`<button class="button ${name}" onClick=${() => setAsking(true)}>${label}</button> ${
      asking &&
      html`<${Dialog} title=${label} close=${close}>
        ${children}
        <footer>
          <button class="button" onClick=${close}>${t("取消", "Cancel")}</button>
          <${Action} class="danger" does=${() => does().then(close)}>${label}<//>
        </footer>
      <//>`
    }`;
}
