// Who Kin is: written by the owner, or taken from a character card.

import { call, useCall } from "../../shell/api.js";
import { Loaded, useAction } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { t } from "../../shell/words.js";
import { Portrait } from "../chat/portrait.js";
import { Field, StepForm, useDraft } from "./form.js";
import { FilePicker, upload } from "./upload.js";

export function Persona({ guiding }) {
  return html`<${Loaded} from=${useCall("persona.read")}>
    ${(stored) => html`<${Editor} guiding=${guiding} stored=${stored} />`}
  <//>`;
}

function Editor({ guiding, stored }) {
  // A write's answer is shown until the next reading, which a new portrait does not bring about.
  const [written, setWritten] = useState();
  const { persona, portrait } = written?.after === stored ? written : stored;
  const { values: draft, edits, changed, edit, discard } = useDraft("persona", persona);
  const [leftOut, setLeftOut] = useState();
  const { run, busy, fault } = useAction();

  async function write(method, params) {
    const answer = await call(method, params);
    setWritten({ ...answer, after: stored });
    return answer;
  }
  async function save() {
    await write("persona.change", edits);
    discard();
  }
  async function importCard(file) {
    setLeftOut();
    const params = { upload: await upload("card", file), owner_name: draft.owner_name };
    setLeftOut((await write("persona.card", params)).left_out);
    discard();
  }
  async function setPortrait(file) {
    await write("persona.portrait", { upload: file && (await upload("portrait", file)) });
  }
  const bound = (key) => ({
    value: draft[key],
    onInput: ({ target }) => edit({ [key]: target.value }),
  });

  return html`<div class="likeness">
      ${
        portrait
          ? html`<${Portrait} version=${portrait} />`
          : html`<span class="portrait" aria-hidden="true">${[...draft.name][0]}</span>`
      }
      <div class="row">
        <${FilePicker} accept=".png,.json,.charx,.jpg,.jpeg" disabled=${busy} chosen=${(file) => run(() => importCard(file))}>
          ${t("导入角色卡", "Import a character card")}
        <//>
        <${FilePicker} accept="image/*" disabled=${busy} chosen=${(file) => run(() => setPortrait(file))}>
          ${t("选择头像", "Choose a portrait")}
        <//>
        ${
          portrait &&
          html`<button class="button" disabled=${busy} onClick=${() => run(() => setPortrait(null))}>
            ${t("去掉头像", "Remove portrait")}
          </button>`
        }
        <small>
          ${
            busy
              ? t("正在读取…", "Reading…")
              : t(
                  "SillyTavern（酒馆）的 PNG、JSON 或 CHARX 角色卡会替换下面的内容，记忆不受影响。",
                  "A PNG, JSON or CHARX card, as SillyTavern uses, replaces what is below. Memories stay.",
                )
          }
        </small>
      </div>
    </div>
    ${fault} ${leftOut && html`<${CardTaken} name=${persona.name} leftOut=${leftOut} />`}
    <${StepForm} guiding=${guiding} changed=${changed} save=${save}>
      <div class="names">
        <${Field} label=${t("名字", "Name")}><input maxlength="100" ...${bound("name")} /><//>
        <${Field} label=${t("怎么称呼你", "What to call you")}>
          <input maxlength="100" ...${bound("owner_name")} />
        <//>
      </div>
      <${Field} label=${t("性格", "Character")}><textarea rows="7" ...${bound("character")} /><//>
      <${Field} label=${t("说话的方式", "Way of talking")}>
        <textarea rows="3" ...${bound("voice")} />
      <//>
      <${Field}
        label=${t("开场白", "Greeting")}
        hint=${t(
          "还没聊过时显示在聊天页上，不会发到手机。可以不写。",
          "Optional. Shown in Chat while nothing has been said, and never sent to a phone.",
        )}
      >
        <textarea rows="2" ...${bound("greeting")} />
      <//>
      ${persona.lore.length > 0 && html`<${LoreNote} count=${persona.lore.length} />`}
    <//>`;
}

function LoreNote({ count }) {
  return html`<p class="soft">
    ${t(
      `另有 ${count} 条世界书设定，聊到关键词时才会用上。可以在 persona.toml 里修改。`,
      `Lore entries: ${count}. Each is used when one of its keys comes up. Edit them in persona.toml.`,
    )}
  </p>`;
}

function CardTaken({ name, leftOut }) {
  return html`<p class="done said" role="status">${t(`现在是 ${name} 了。`, `Kin is now ${name}.`)}</p>
    ${
      leftOut.length > 0 &&
      html`<details class="fold">
        <summary>${t("有些内容没有导入", "Some of the card was left out")}</summary>
        ${leftOut.map((each) => html`<p class="soft">${each}</p>`)}
      </details>`
    }`;
}
