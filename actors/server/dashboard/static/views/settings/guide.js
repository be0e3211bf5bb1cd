// The first visit: one step at a time, and then Chat.

import { useCall } from "../../shell/api.js";
import { Loaded, useAction } from "../../shell/parts.js";
import { go } from "../../shell/place.js";
import { html } from "../../shell/ui.js";
import { t } from "../../shell/words.js";
import { unsaved } from "./form.js";
import { STEPS } from "./steps.js";

const PAGES = STEPS.filter((step) => !step.later);

export default function Guide({ params }) {
  const index = Math.max(0, PAGES.findIndex(({ key }) => key === params.step));
  return html`<${Loaded} from=${useCall("settings.read")}>
    ${(settings) => html`<${Page} key=${index} index=${index} settings=${settings} />`}
  <//>`;
}

function Page({ index, settings }) {
  const { key, names, lead, Step } = PAGES[index];
  const { run, busy, fault } = useAction();
  const turn = (to) => (PAGES[to] ? go("welcome", { step: PAGES[to].key }) : go("chat"));
  async function next() {
    await unsaved.get()?.();
    turn(index + 1);
  }
  return html`<section class="card step ${key}">
    <h1>${t(...names)}</h1>
    <p class="soft">${t(...lead)}</p>
    <${Step} guiding=${true} settings=${settings} />
    ${fault}
    <footer class="row">
      ${index > 0 && html`<button class="button" onClick=${() => turn(index - 1)}>${t("上一步", "Back")}</button>`}
      <button class="button" onClick=${() => turn(index + 1)}>${t("跳过", "Skip")}</button>
      <button class="button primary" disabled=${busy} onClick=${() => run(next)}>
        ${t("下一步", "Next")}
      </button>
    </footer>
  </section>`;
}
