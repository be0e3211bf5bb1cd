// Every step of the first visit, to change later.

import { useCall } from "../shell/api.js";
import { Card, Loaded } from "../shell/parts.js";
import { html } from "../shell/ui.js";
import { t } from "../shell/words.js";
import { STEPS } from "./settings/steps.js";

export default function Settings() {
  const section = (settings, { key, names, lead, Step }) =>
    html`<${Card} key=${key} title=${t(...names)} class="step ${key}">
      <p class="soft">${t(...lead)}</p>
      <${Step} guiding=${false} settings=${settings} />
    <//>`;
  return html`<${Loaded} from=${useCall("settings.read")}>
    ${(settings) =>
      html`<div class="stack settings">${STEPS.map((step) => section(settings, step))}</div>`}
  <//>`;
}
