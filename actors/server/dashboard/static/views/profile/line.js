// One fact or instruction, and what the owner can do with it.

import { call } from "../../shell/api.js";
import { Confirm, ReviewTag, Tag, useAction, Why } from "../../shell/parts.js";
import { html, useLayoutEffect, useState } from "../../shell/ui.js";
import { day, home, t } from "../../shell/words.js";
import { Reword } from "../memory/correct.js";
import { Forget } from "../memory/forget.js";
import { IMPORTANCE, Select } from "./choices.js";

export function Line({ fact, tell, forgotten }) {
  async function correct(id, text) {
    await call("fact.correct", { id, fact_id: fact.id, text });
    tell(t("更正已记下。", "The correction is saved."));
  }
  return html`<li>
    <p class="row">
      <${Why} subject=${fact.id} class="said">${fact.text}<//>
      ${!fact.in_prompt && html`<${Tag}>${t("不总在心上", "Not always in mind")}<//>`}
      <${ReviewTag} of=${fact} />
    </p>
    <div class="row">
      <small class="grow">${t(`${day(fact.said_at)}说的`, day(fact.said_at))}</small>
      <div class="row">
        <${Importance} fact=${fact} />
        <${Reword}
          text=${fact.text}
          hint=${t(
            "写下这一条应有的样子。它会立刻取代原来的。",
            "Write the line as it should read. It takes the old one's place at once.",
          )}
          save=${correct}
        />
        ${fact.kind === "instruction" && html`<${Lift} fact=${fact} tell=${tell} />`}
        ${
          fact.source_ids.length > 0 &&
          html`<${Forget} ids=${fact.source_ids} behind forgotten=${forgotten} />`
        }
      </div>
    </div>
  </li>`;
}

function Importance({ fact }) {
  // The choice is shown until the profile is read again, so that the box does not jump back.
  const [chosen, setChosen] = useState(null);
  useLayoutEffect(() => setChosen(null), [fact.importance]);
  const { run, fault } = useAction();
  function reweigh(importance) {
    setChosen(importance);
    run(() => call("fact.reweigh", { fact_id: fact.id, importance }));
  }
  return html`<${Select}
      label=${t("分量", "Importance")}
      table=${IMPORTANCE}
      chosen=${(!fault && chosen) || fact.importance}
      choose=${(importance) => reweigh(Number(importance))}
    />
    ${fault}`;
}

function Lift({ fact, tell }) {
  async function lift() {
    await call("fact.lift", { fact_id: fact.id });
    tell(t("这个要求已经收回。", "The instruction is lifted."));
  }
  return html`<${Confirm} class="small" label=${t("收回", "Lift")} does=${lift}>
    <blockquote class="quote"><p class="said">${fact.text}</p></blockquote>
    <p class="soft">
      ${t(
        `${home.name} 不再照这个要求做。你说过的话仍留在记忆里。`,
        `${home.name} will no longer keep to this. What you said stays in memory.`,
      )}
    </p>
  <//>`;
}
