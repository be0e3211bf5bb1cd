// The drawer that follows anything down to the words that it rests on.

import { useCall } from "./api.js";
import { Dialog, Loaded, Quote, ReviewTag, Tag, Why } from "./parts.js";
import { questioned } from "./place.js";
import { actionName, judgeName, kindName } from "./terms.js";
import { html } from "./ui.js";
import { number, t, when } from "./words.js";

export function Evidence() {
  const subject = questioned.use();
  if (subject === null) return null;
  return html`<${Dialog}
    class="drawer"
    title=${t("依据", "Evidence")}
    close=${() => questioned.set(null)}
  >
    <${Chain} key=${subject} subject=${subject} />
  <//>`;
}

function Chain({ subject }) {
  return html`<${Loaded} from=${useCall("why", { subject })}>
    ${(chain) => (chain.kind === "source" ? effects(chain) : link(chain))}
  <//>`;
}

function link(chain) {
  // A change holds only the fields that changed.
  let known = {};
  const steps = chain.steps.map((each) => step(each, (known = { ...known, ...each.changed })));
  return html`<div class="chain">
    <h3>
      <${Tag} tone="accent">${kindName(chain.kind)}<//>
      <span class="said">${chain.summary}</span>
      <${ReviewTag} of=${chain.entry ?? {}} />
    </h3>
    ${chain.reasons.map((reason) => html`<p class="soft">${reason.text}</p>`)}
    <ol class="steps">
      ${steps.reverse()}
    </ol>
    ${chain.rests_on.length > 0 && html`<p class="soft">${t("它来自", "It comes from")}</p>`}
    ${chain.rests_on.map(link)}
  </div>`;
}

function step(change, known) {
  const moved =
    change.ledger === "dimension" &&
    "start" in known &&
    "before" in known &&
    !["rebase", "forget"].includes(change.action);
  const held = change.ledger === "growth_review" && change.action === "review";
  const what = moved
    ? `${number(known.before)} → ${number(known.start)}`
    : held
      ? t("做了回顾", "Held")
      : actionName(change.action);
  return html`<li>
    <p><b>${what}</b> <small>${when(change.recorded_at)} · ${judgeName(change.judge)}</small></p>
    <p class="said soft">${change.reason_text}</p>
    ${change.evidence.map((said) => html`<${Quote} said=${said} />`)}
  </li>`;
}

function effects(chain) {
  const effect = (change) =>
    html`<li>
      <p>
        <${Why} subject=${change.entry_id}>${kindName(change.ledger)}<//>
        ${" "}<small>${when(change.recorded_at)}</small>
      </p>
      <p class="said soft">${change.reason_text}</p>
    </li>`;
  return html`<div class="chain">
    <${Quote} said=${chain.entry} />
    <p class="soft">
      ${chain.steps.length ? t("它带来了", "It led to") : t("它还没有改变什么。", "It has changed nothing yet.")}
    </p>
    <ol class="steps">
      ${chain.steps.map(effect)}
    </ol>
  </div>`;
}
