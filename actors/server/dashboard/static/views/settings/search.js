// Whether Kin may search the web. It is a habit, so the owner can also change it by saying so.

import { call, useCall } from "../../shell/api.js";
import { Loaded, useAction } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { t } from "../../shell/words.js";
import { Choices } from "./form.js";

const name = "web_search";

export function Search() {
  const { run, fault } = useAction();
  return html`<${Loaded} from=${useCall("habits.list")}>
      ${({ habits }) =>
        html`<${Choices}
          label=${t("上网搜索", "Searching the web")}
          choices=${Object.entries({ on: t("允许", "Allow"), off: t("不允许", "Do not allow") })}
          chosen=${habits.find((each) => each.name === name)?.value}
          choose=${(value) => run(() => call("habits.set", { name, value }))}
        />`}
    <//>
    ${fault}`;
}
