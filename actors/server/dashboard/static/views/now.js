// How Kin is at this moment, and how it came to be so.

import { useCall } from "../shell/api.js";
import { Loaded } from "../shell/parts.js";
import { html } from "../shell/ui.js";
import { Curves } from "./now/curves.js";
import { Dimensions } from "./now/dimensions.js";
import { Concerns, Desires } from "./now/matters.js";
import { Manner, Outlook, Rhythm } from "./now/presence.js";

export default function Now() {
  const outlook = useCall("why");
  return html`<${Loaded} from=${useCall("state")}>
    ${(state) =>
      html`<div class="now">
        <div class="presence">
          <${Outlook} from=${outlook} pending=${state.pending} />
          <${Manner} expression=${state.expression} signals=${state.signals} />
        </div>
        <${Curves} dimensions=${state.dimensions} />
        <${Dimensions} state=${state} />
        <div class="matters">
          <${Concerns} concerns=${state.concerns} reasons=${outlook.data?.reasons ?? []} />
          <${Desires} desires=${state.desires} />
          <${Rhythm} rhythm=${state.rhythm} />
        </div>
      </div>`}
  <//>`;
}
