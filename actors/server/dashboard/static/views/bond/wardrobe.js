// The figure's skin, look and settings. Each change is written to kin.toml at once.

import { Drawing, skinName } from "../../figure/drawing.js";
import { fromSettings, toSettings } from "../../figure/standing.js";
import { call, useCall } from "../../shell/api.js";
import { Card, Loaded, useAction } from "../../shell/parts.js";
import { html, narrow, useLayoutEffect, useRef } from "../../shell/ui.js";
import { t, word } from "../../shell/words.js";

const LOOKS = {
  newest: ["最新的", "Newest"],
  none: ["不戴", "None"],
  scarf: ["围巾", "Scarf"],
  star: ["星星", "Star"],
  crown: ["王冠", "Crown"],
};

export function Wardrobe({ titles }) {
  const appearance = useCall("figure.settings");
  const skins = useCall("figure.skins");
  const { run, fault } = useAction();
  const change = (values) => run(() => call("figure.change", values));
  const draw = ({ settings, skin, faults }) =>
    html`<${Loaded} from=${skins}
        >${(data) => html`<${Skins} ...${data} worn=${skin} faults=${faults} change=${change} />`}<//
      >
      <${Looks} titles=${titles} skin=${skin} chosen=${settings.look} change=${change} />
      <${Controls} settings=${settings} fault=${fault} change=${change} />`;
  return html`<${Card} class="bond-wardrobe" title=${t("小伙伴", "The figure")}>
    <${Loaded} from=${appearance}>${draw}<//>
    ${fault}
  <//>`;
}

function Choice({ label, skin, look, chosen, locked, choose }) {
  return html`<button
    class="bond-choice"
    aria-pressed=${chosen}
    disabled=${locked}
    onClick=${choose}
  >
    <${Drawing} skin=${skin} state="idle" look=${look} /><small class="said">${label}</small>
  </button>`;
}

function Skins({ skins, worn, faults, change }) {
  const choice = ({ name }) =>
    html`<${Choice}
      key=${name}
      label=${skinName(name)}
      skin=${name}
      chosen=${name === worn}
      choose=${() => change({ skin: name })}
    />`;
  const refusals = new Set([...faults, ...skins.flatMap((each) => each.fault ?? [])]);
  return html`<div class="row" role="group" aria-label=${t("皮肤", "Skin")}>
      ${skins.filter((each) => !each.fault).map(choice)}
    </div>
    ${[...refusals].map((text) => html`<p class="notice said">${text}</p>`)}`;
}

function Looks({ titles, skin, chosen, change }) {
  const looks = titles.filter((title) => title.look);
  const choice = (key, look, lockedUntil) =>
    html`<${Choice}
      key=${key}
      label=${word(LOOKS, key) + (lockedUntil ? `\nLv.${lockedUntil}` : "")}
      skin=${skin}
      look=${look}
      chosen=${key === chosen}
      locked=${Boolean(lockedUntil)}
      choose=${() => change({ look: key })}
    />`;
  return html`<h3>${t("装扮", "Look")}</h3>
    <div class="row" role="group" aria-label=${t("装扮", "Look")}>
      ${choice("newest", looks.findLast((title) => title.held)?.look)}${choice("none")}
      ${looks.map(({ look, held, needs }) => choice(look, look, !held && needs))}
    </div>`;
}

function Controls({ settings, fault, change }) {
  narrow.use(); // the same settings may mean another place on a phone
  const { across, up } = fromSettings(settings);
  const shown = { ...settings, across, up };
  const move = (to) => change(toSettings({ across, up, ...to }));
  const control = (name, label, attributes, save = change) =>
    html`<label>
      <span>${label}</span>
      <${Input}
        saved=${shown[name]}
        fault=${fault}
        save=${(value) => save({ [name]: value })}
        ...${attributes}
      />
    </label>`;
  const range = (min, max) => ({ type: "range", min, max });
  return html`<div class="bond-controls">
      ${control("shown", t("显示", "Shown"), { type: "checkbox" })}
      ${control("wander", t("偶尔散步", "Wanders"), { type: "checkbox" })}
      ${control("size", t("大小", "Size"), range(48, 160))}
      ${control("across", t("从左到右", "Left to right"), range(0, 100), move)}
      ${control("up", t("从低到高", "Low to high"), range(0, 100), move)}
    </div>
    <small
      >${t("也可以直接把它拖到喜欢的地方。会挡住按钮或链接时，它先到标题旁边等着。站在页面底部时它才会散步。", "You can also drag it where you like. While it would cover a button or link, it waits by the heading. It wanders only along the foot of the page.")}</small
    >`;
}

/** It is set only when the saved value changes or is refused, so a live update never moves it mid-slide. */
function Input({ saved, fault, save, ...attributes }) {
  const input = useRef();
  const field = attributes.type === "range" ? "valueAsNumber" : "checked";
  const show = () => {
    input.current[field] = saved;
  };
  useLayoutEffect(show, [saved]);
  useLayoutEffect(() => fault && show(), [fault]);
  return html`<input ref=${input} ...${attributes} onChange=${() => save(input.current[field])} />`;
}
