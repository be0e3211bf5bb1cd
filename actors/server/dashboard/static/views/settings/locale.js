// The home's language and time zone.

import { call } from "../../shell/api.js";
import { Tabs, useAction } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { t } from "../../shell/words.js";
import { Field, StepForm } from "./form.js";

const LANGUAGES = Object.entries({ zh: "简体中文", en: "English" });
const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function Locale({ guiding, settings }) {
  const [picked, pick] = useState(guiding ? BROWSER_ZONE : null);
  const { run, fault } = useAction();
  const timezone = picked ?? settings.timezone;
  const zones = new Set([BROWSER_ZONE, settings.timezone, ...Intl.supportedValuesOf("timeZone")]);
  return html`<${Tabs}
      label=${t("语言", "Language")}
      tabs=${LANGUAGES}
      chosen=${settings.language}
      choose=${(language) => run(() => call("settings.change", { language }))}
    />
    ${fault}
    <${StepForm}
      guiding=${guiding}
      changed=${timezone !== settings.timezone}
      save=${() => call("settings.change", { timezone })}
    >
      <${Field} label=${t("时区", "Time zone")}>
        <select value=${timezone} onChange=${(event) => pick(event.target.value)}>
          ${[...zones].map((zone) => html`<option value=${zone}>${zone}</option>`)}
        </select>
      <//>
    <//>`;
}
