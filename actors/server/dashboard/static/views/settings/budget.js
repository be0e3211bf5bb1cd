// How many tokens a day Kin's own thinking may use.

import { call } from "../../shell/api.js";
import { html, useState } from "../../shell/ui.js";
import { home, number, t } from "../../shell/words.js";
import { Field, StepForm } from "./form.js";

export function Budget({ settings }) {
  const [typed, setTyped] = useState(null);
  const used = number(home.budget.used_tokens);
  const save = () =>
    call("settings.change", { daily_tokens: Number(typed) }).then(() => setTyped(null));
  return html`<${StepForm} changed=${typed !== null} save=${save}>
    <${Field}
      label=${t("每天的 token 数", "Tokens a day")}
      hint=${t(`今天已经用了 ${used}。`, `${used} used so far today.`)}
    >
      <input
        type="number"
        min="1"
        max="1000000000000"
        required
        value=${typed ?? settings.daily_tokens}
        onInput=${(event) => setTyped(event.target.value)}
      />
    <//>
  <//>`;
}
