// The model and its key. Nothing is saved until the model has answered.

import { call, useCall } from "../../shell/api.js";
import { Loaded, useAction, withCommands } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { home, t, word } from "../../shell/words.js";
import { duty } from "../upkeep/duties.js";
import { Choices, Field, StepForm, useDraft } from "./form.js";

const LABELS = {
  Qwen: ["通义千问", "Qwen"],
  GLM: ["智谱 GLM", "GLM"],
  SiliconFlow: ["硅基流动", "SiliconFlow"],
  other: ["其他", "Another"],
};
const OTHER = { label: "other", base_url: "" };

export const Model = ({ guiding }) =>
  html`<${Loaded} from=${useCall("model.read")}>
    ${(setup) => html`<${Form} guiding=${guiding} ...${setup} />`}
  <//>`;

function Form({ guiding, in_use: inUse, own_roles: ownRoles, providers }) {
  const all = [...providers, OTHER];
  const serves = (each) => [each.base_url, each.international_url].includes(inUse.base_url);
  const label = inUse && (providers.find(serves) ?? OTHER).label;
  const { values, changed, edit, saved } = useDraft("model", { ...inUse, label, key: "" });
  const [listed, setListed] = useState({});
  const [trial, setTrial] = useState({});
  const { base_url: url, key, name } = values;
  const provider = all.find((each) => each.label === values.label);
  const stored = (address) => (address === inUse?.base_url ? inUse : null);

  // A key that was typed for one address is never sent to another.
  function move(to, at = provider) {
    const model = stored(to)?.name ?? (at === provider ? name : at.usual_model) ?? "";
    edit({ label: at.label, base_url: to, key: "", name: model });
  }

  // Nor does it follow an address that is changed in another tab.
  const setKey = (typed) => edit({ label: provider.label, base_url: url, name, key: typed });

  function choose(picked) {
    const next = all.find((each) => each.label === picked);
    if (next !== provider) move(picked === label ? inUse.base_url : next.base_url, next);
  }

  async function list() {
    const { names } = await call("model.list", { base_url: url, key });
    setListed({ url, names });
    return names;
  }

  async function save() {
    setTrial({ busy: true });
    try {
      const names = name.trim() ? [name] : await list();
      if (names.length !== 1) throw new Error(t("请选一个模型。", "Choose a model."));
      const { limits } = await call("model.choose", { base_url: url, key, name: names[0] });
      setTrial({ limits });
      saved({ key: "", name: names[0] });
      return limits.length === 0; // or the guide would turn the page before they are read
    } catch (error) {
      setTrial({});
      throw error;
    }
  }

  return html`<${StepForm}
    guiding=${guiding}
    changed=${changed}
    save=${save}
    label=${t("试一试并保存", "Try and save")}
  >
    <fieldset class="stack" disabled=${trial.busy}>
      <${Choices}
        label=${t("用哪一家", "Provider")}
        choices=${all.map((each) => [each.label, word(LABELS, each.label)])}
        chosen=${provider?.label}
        choose=${choose}
      />
      ${
        provider &&
        html`<${Address} provider=${provider} url=${url} move=${move} />
          <${Key} provider=${provider} kept=${stored(url)?.has_key} value=${key} set=${setKey} />
          <${Name} name=${name} names=${listed.url === url && listed.names} list=${list} edit=${edit} />
          <small>${disclosure(provider)}</small>`
      }
    </fieldset>
    ${ownRoles.length > 0 && html`<small>${keptRoles(ownRoles)}</small>`}
    ${trial.busy && html`<p class="trying" role="status">${t("正在试这个模型，可能要一分钟……", "Trying the model. This can take a minute…")}</p>`}
    ${!changed && trial.limits && html`<${Passed} limits=${trial.limits} />`}
  <//>`;
}

function Address({ provider, url, move }) {
  if (provider.international_url) {
    const regions = [
      [provider.base_url, t("中国大陆账户", "Mainland China")],
      [provider.international_url, t("国际账户", "International")],
    ];
    return html`<${Choices} class="regions" label=${t("地区", "Region")} choices=${regions} chosen=${url} choose=${move} />`;
  }
  if (provider !== OTHER && !provider.is_local) return null;
  return html`<${Field}
    label=${t("地址", "Address")}
    hint=${t("任何兼容 OpenAI 接口的地址都可以。", "Any address that is compatible with OpenAI's API.")}
  >
    <input
      inputmode="url"
      autocapitalize="off"
      placeholder="https://…/v1"
      value=${url}
      onInput=${(event) => move(event.target.value)}
    />
  <//>`;
}

function Key({ provider, kept, value, set }) {
  const where = provider.is_local
    ? t("在自己电脑上运行的模型，一般不用填。", "A model on your own computer seldom needs one.")
    : t(
        "登录这一家的开放平台，在“API Key”页面新建一个，粘贴到这里。保存后不会再显示。",
        "Make one on the provider's site, under “API keys”, and paste it here. It is never shown again.",
      );
  return html`<${Field} label=${t("密钥", "Key")} hint=${where}>
    <input
      type="password"
      autocomplete="new-password"
      placeholder=${kept ? t("已保存，不换就留空", "Saved. Leave empty to keep it") : ""}
      value=${value}
      onInput=${(event) => set(event.target.value)}
    />
  <//>`;
}

/** Typing narrows the list. A name that is not listed is taken, since lists lag. */
function Name({ name, names, list, edit }) {
  const { run, busy, fault } = useAction();
  const fits = (each) => names.includes(name) || each.toLowerCase().includes(name.toLowerCase());
  const offered = names?.length
    ? html`<${Choices}
        class="listed"
        label=${t("可选的模型", "Its models")}
        choices=${(names.some(fits) ? names.filter(fits) : names).map((each) => [each, each])}
        chosen=${name}
        choose=${(chosen) => edit({ name: chosen })}
      />`
    : html`<small>${t("这个地址没有列出模型，请直接填名字。", "It lists no models. Type the name.")}</small>`;
  return html`<div class="row ends">
      <${Field} label=${t("模型", "Model")}>
        <input autocapitalize="off" value=${name} onInput=${(event) => edit({ name: event.target.value })} />
      <//>
      <button type="button" class="button" disabled=${busy} onClick=${() => run(list)}>
        ${t("列出模型", "List models")}
      </button>
      ${fault}
    </div>
    ${names && offered}`;
}

const Passed = ({ limits }) =>
  html`<div class="done" role="status">
    <p>${t(`模型能用，${home.name} 已经用上了。`, `It works, and ${home.name} is using it now.`)}</p>
    ${limits.map((limit) => html`<p>${withCommands(limit)}</p>`)}
  </div>`;

function disclosure({ label }) {
  const to = label === OTHER.label ? t("这个地址", "this address") : t(`「${word(LABELS, label)}」`, label);
  return t(
    `你的消息、相关的记忆、各项分数和人设会发给${to}。`,
    `Your messages, related memories, scores and the persona will go to ${to}.`,
  );
}

function keptRoles(roles) {
  const duties = roles.map(duty).join(t("、", ", "));
  return t(`这些工作仍用各自的模型：${duties}。`, `These keep a model of their own: ${duties}.`);
}
