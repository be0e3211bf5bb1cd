// Every step of the first visit, to change later.

import { useCall } from "../shell/api.js";
import { Card, Loaded } from "../shell/parts.js";
import { html } from "../shell/ui.js";
import { t } from "../shell/words.js";
import { STEPS } from "./settings/steps.js";

/** With `step` in the address, that section comes first. */
export default function Settings({ params }) {
  const asked = ({ key }) => key === params.step;
  const steps = [...STEPS.filter(asked), ...STEPS.filter((step) => !asked(step))];
  const section = (settings, { key, names, lead, Step }) =>
    html`<${Card} key=${key} title=${t(...names)} class="step ${key}">
      <p class="soft">${t(...lead)}</p>
      <${Step} guiding=${false} settings=${settings} />
    <//>`;
  return html`<${Loaded} from=${useCall("settings.read")}>
    ${(settings) =>
      html`<div class="stack settings">${steps.map((step) => section(settings, step))}</div>`}
  <//>`;
}
