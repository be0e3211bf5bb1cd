// The buttons for /retry and /undo, under the last exchange.

import { call } from "../../shell/api.js";
import { Action } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { home, t } from "../../shell/words.js";

export function Steering({ lines, answered }) {
  if (!lines.some((line) => line.role === "owner" && !line.historical)) return null;
  // The id follows the last line, so that a double click takes back one exchange and not two.
  const send = (name) => () =>
    call("chat.send", { id: `page-${name}-${lines.at(-1).id}`, text: `/${name}` });
  return html`<div class="row steering">
    ${
      home.models.reply &&
      answered &&
      html`<${Action} class="small" does=${send("retry")}>${t("重说", "Retry")}<//>`
    }
    <${Action} class="small" does=${send("undo")}>${t("撤回", "Undo")}<//>
  </div>`;
}
