// Looking after Kin: when it may write, what it costs, and what has gone wrong.

import { useCall } from "../shell/api.js";
import { Loaded } from "../shell/parts.js";
import { html } from "../shell/ui.js";
import { Pause, Preferences } from "./upkeep/contact.js";
import { Channels, Damage, Queues, Quarantine } from "./upkeep/health.js";
import { Models, Tokens } from "./upkeep/models.js";

export default function Upkeep() {
  return html`<${Loaded} from=${useCall("status")}>
    ${(status) =>
      html`<div class="columns upkeep">
        <div class="stack">
          <${Pause} pause=${status.pause} />
          <${Preferences} />
          <${Channels} />
          <${Models} models=${status.models} />
        </div>
        <div class="stack">
          <${Damage} rows=${status.damaged} />
          <${Tokens} budget=${status.budget} />
          <${Quarantine} />
          <${Queues} actors=${status.actors} />
        </div>
      </div>`}
  <//>`;
}
