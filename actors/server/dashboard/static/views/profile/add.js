// Adds a fact or an instruction, in the owner's own words.

import { call, newId } from "../../shell/api.js";
import { Dialog, Tabs, useAction } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { t, word } from "../../shell/words.js";
import { IMPORTANCE, KINDS, named, Select, SUBJECTS } from "./choices.js";

const EXAMPLES = {
  fact: ["比如：我对花生过敏", "For example: I'm allergic to peanuts"],
  instruction: ["比如：以后话少点", "For example: Keep your replies short"],
};

export function Add({ tell }) {
  const [asking, setAsking] = useState(false);
  return html`<button class="button primary" onClick=${() => setAsking(true)}>
      ${t("添加一条", "Add a line")}
    </button>
    ${asking && html`<${NewLine} tell=${tell} close=${() => setAsking(false)} />`}`;
}

function NewLine({ tell, close }) {
  const [id] = useState(newId);
  // An importance is sent only if the owner chose it, since no model changes it after that.
  const [line, setLine] = useState({ text: "", kind: "fact" });
  const set = (changes) => setLine((old) => ({ ...old, ...changes }));
  const { run, busy, fault } = useAction();
  const isFact = line.kind === "fact";

  async function save() {
    await call("profile.add", { id, ...line, subject: isFact ? line.subject : undefined });
    close();
    tell(t("已经记下。", "The line is saved."));
  }

  return html`<${Dialog} title=${t("添加一条", "Add a line")} close=${close}>
    <${Tabs}
      label=${t("种类", "Kind")}
      tabs=${named(KINDS)}
      chosen=${line.kind}
      choose=${(kind) => set({ kind })}
    />
    <textarea
      rows="3"
      maxlength="2000"
      autofocus
      autocomplete="off"
      aria-label=${t("你的话", "Your words")}
      placeholder=${word(EXAMPLES, line.kind)}
      value=${line.text}
      onInput=${(event) => set({ text: event.target.value })}
    ></textarea>
    <div class="fields">
      ${
        isFact &&
        html`<label>
          <small>${t("归在", "Subject")}</small>
          <${Select}
            table=${SUBJECTS}
            chosen=${line.subject ?? "other"}
            choose=${(subject) => set({ subject })}
          />
        </label>`
      }
      <label>
        <small>${t("分量", "Importance")}</small>
        <${Select}
          table=${IMPORTANCE}
          chosen=${line.importance ?? 2}
          choose=${(importance) => set({ importance: Number(importance) })}
        />
      </label>
    </div>
    ${fault}
    <footer>
      <button class="button" onClick=${close}>${t("取消", "Cancel")}</button>
      <button
        class="button primary"
        disabled=${busy || !line.text.trim()}
        onClick=${() => run(save)}
      >
        ${t("记下", "Save")}
      </button>
    </footer>
  <//>`;
}
