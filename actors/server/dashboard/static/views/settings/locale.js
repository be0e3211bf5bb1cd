// The home's language and time zone.

import { call } from "../../shell/api.js";
import { useAction } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { home, locale, t } from "../../shell/words.js";
import { Choices, Field, StepForm, useDraft } from "./form.js";

const LANGUAGES = Object.entries({ zh: "简体中文", en: "English" });
const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function Locale({ guiding, settings }) {
  const { values, changed, edit, saved } = useDraft(
    "locale",
    { timezone: settings.timezone },
    guiding ? { timezone: BROWSER_ZONE } : {},
  );
  const { run, fault } = useAction();
  const { timezone } = values;
  const zones = new Set([BROWSER_ZONE, settings.timezone, ...Intl.supportedValuesOf("timeZone")]);
  const option = (zone) =>
    html`<option key=${zone} value=${zone}>
      ${zone.replaceAll("_", " ")}${zone === BROWSER_ZONE && t("（这台设备的时区）", " (this device's)")}
    </option>`;
  const save = () => call("settings.change", { timezone }).then(() => saved());
  return html`<${StepForm} guiding=${guiding} changed=${changed} save=${save}>
    <${Choices}
      label=${t("语言", "Language")}
      choices=${LANGUAGES}
      chosen=${settings.language}
      choose=${(language) => run(() => call("settings.change", { language }))}
    />
    ${fault && html`<div>${fault}</div>`}
    <${Field} label=${t("时区", "Time zone")} hint=${timeIn(timezone)}>
      <select value=${timezone} onChange=${(event) => edit({ timezone: event.target.value })}>
        ${[...zones].map(option)}
      </select>
    <//>
  <//>`;
}

function timeIn(timeZone) {
  const options = { timeZone, hour: "2-digit", minute: "2-digit", timeZoneName: "long" };
  const time = new Date(home.now).toLocaleTimeString(locale(), options);
  return t(`现在是${time}。`, `It is now ${time}.`);
}
