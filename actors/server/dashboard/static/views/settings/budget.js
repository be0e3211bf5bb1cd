// How many tokens a day Kin's own thinking may use.

import { call } from "../../shell/api.js";
import { html } from "../../shell/ui.js";
import { home, number, t } from "../../shell/words.js";
import { Field, StepForm, useDraft } from "./form.js";

export function Budget({ settings }) {
  const { values, changed, edit, saved } = useDraft("budget", {
    daily_tokens: String(settings.daily_tokens),
  });
  const used = number(home.budget.used_tokens);
  const save = () => call("settings.change", values).then(() => saved());
  return html`<${StepForm} changed=${changed} save=${save}>
    <${Field}
      label=${t("每天的 token 数", "Tokens a day")}
      hint=${t(`今天已经用了 ${used}。`, `${used} used so far today.`)}
    >
      <input
        type="number"
        min="1"
        max="1000000000000"
        required
        value=${values.daily_tokens}
        onInput=${(event) => edit({ daily_tokens: event.target.value })}
      />
    <//>
  <//>`;
}
