// Puts right a message, a fact or an understanding, as `kin correct` does.

import { call, newId } from "../../shell/api.js";
import { Dialog, useAction } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { t } from "../../shell/words.js";
import { look } from "./looking.js";

export function Correct({ subject, saved, ...props }) {
  async function save(id, text) {
    const { source_id } = await call("source.correct", { id, subject, text });
    look({ done: t("更正已记下。", "The correction is saved.") });
    saved?.(source_id);
  }
  return html`<${Reword} ...${props} save=${save} />`;
}

/**
 * Asks for the right words, and gives them to `save(id, text)`.
 * `fresh` leaves the box empty, so that Kin's wording is not saved as the owner's.
 */
export function Reword(props) {
  const [asking, setAsking] = useState(false);
  return html`<button class="button small" onClick=${() => setAsking(true)}>
      ${t("更正", "Correct")}
    </button>
    ${asking && html`<${Correction} ...${props} close=${() => setAsking(false)} />`}`;
}

function Correction({ text, hint, fresh, save, close }) {
  const [id] = useState(newId);
  const [typed, setTyped] = useState(fresh ? "" : text);
  const { run, busy, fault } = useAction();
  const submit = () => run(() => save(id, typed).then(close));
  const unchanged = !typed.trim() || (!fresh && typed === text);
  return html`<${Dialog} title=${t("更正", "Correct")} close=${close}>
    ${fresh && html`<blockquote class="quote"><p class="said">${text}</p></blockquote>`}
    <label class="stack">
      <span class="soft">${hint}</span>
      <textarea
        rows="4"
        autofocus
        autocomplete="off"
        value=${typed}
        onInput=${(event) => setTyped(event.target.value)}
      ></textarea>
    </label>
    ${fault}
    <footer>
      <button class="button" onClick=${close}>${t("取消", "Cancel")}</button>
      <button class="button primary" disabled=${busy || unchanged} onClick=${submit}>
        ${t("保存更正", "Save the correction")}
      </button>
    </footer>
  <//>`;
}
