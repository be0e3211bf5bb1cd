// Puts right a message, a fact or an understanding, as `kin correct` does.

import { call, newId } from "../../shell/api.js";
import { Dialog, useAction } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { t } from "../../shell/words.js";
import { look } from "./looking.js";

/** `fresh` leaves the box empty, so that Kin's wording is never saved as the owner's. */
export function Correct(props) {
  const [asking, setAsking] = useState(false);
  return html`<button class="button small" onClick=${() => setAsking(true)}>
      ${t("更正", "Correct")}
    </button>
    ${asking && html`<${Correction} ...${props} close=${() => setAsking(false)} />`}`;
}

function Correction({ subject, text, hint, fresh, saved, close }) {
  const [id] = useState(newId);
  const [typed, setTyped] = useState(fresh ? "" : text);
  const { run, busy, fault } = useAction();

  async function save() {
    const { source_id } = await call("source.correct", { id, subject, text: typed });
    close();
    look({ done: t("更正已记下。", "The correction is saved.") });
    saved?.(source_id);
  }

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
      <button class="button primary" disabled=${busy || unchanged} onClick=${() => run(save)}>
        ${t("保存更正", "Save the correction")}
      </button>
    </footer>
  <//>`;
}
