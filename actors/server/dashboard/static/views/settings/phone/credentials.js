// A platform's instructions, and the form for the credentials that they lead to.

import { call } from "../../../shell/api.js";
import { useAction } from "../../../shell/parts.js";
import { html, useState } from "../../../shell/ui.js";
import { t } from "../../../shell/words.js";
import { Field, useSaveOnNext } from "../form.js";

/** The daemon's own instructions, a step to a line, with their addresses as links. */
export function Guide({ text }) {
  const linked = (part, index) =>
    index % 2 ? html`<a href=${part} target="_blank" rel="noreferrer">${part}</a>` : part;
  const step = (line) => html`<p>${line.split(/(https:\/\/[\w./-]*\w)/).map(linked)}</p>`;
  return html`<div class="instructions">${text.split("\n").map(step)}</div>`;
}

export function Credentials({ offer: { name, warning, guide, fields }, added }) {
  const { run, busy, fault } = useAction();
  const [typed, setTyped] = useState(false);
  useSaveOnNext(typed, () => {
    throw new Error(t("请先点「连接」，或者跳过这一步。", "Press Connect first, or skip this step."));
  });
  function submit(event) {
    event.preventDefault();
    const credentials = Object.fromEntries(new FormData(event.target));
    run(() => call("phone.add", { name, credentials }).then(added));
  }
  const field = ({ key, label, secret }) =>
    html`<${Field} label=${label}>
      <input
        name=${key}
        type=${secret ? "password" : "text"}
        required
        autocomplete="off"
        autocapitalize="off"
        spellcheck=${false}
      />
    <//>`;
  const told = [warning, fields.length > 0 && guide].filter(Boolean).join("\n");
  return html`<form class="stack" onSubmit=${submit} onInput=${() => setTyped(true)}>
    ${told && html`<${Guide} text=${told} />`} ${fields.map(field)}
    <div class="row">
      <button class="button primary" disabled=${busy}>
        ${busy ? t("正在验证…", "Checking…") : t("连接", "Connect")}
      </button>
      <small>
        ${
          fields.length
            ? t("凭证只存在 Kin 所在的电脑上，保存后不再显示。", "Kept only on Kin's computer, and never shown again.")
            : t("凭证已经在环境变量里了。", "The credentials are already in the environment.")
        }
      </small>
      ${fault}
    </div>
  </form>`;
}
