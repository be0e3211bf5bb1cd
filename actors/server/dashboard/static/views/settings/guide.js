// The first visit: one step at a time, and then Chat.

import { call, useCall } from "../../shell/api.js";
import { Loaded, useAction } from "../../shell/parts.js";
import { address, go, place } from "../../shell/place.js";
import { html, useLayoutEffect, useRef } from "../../shell/ui.js";
import { home, t } from "../../shell/words.js";
import { unsaved } from "./form.js";
import { STEPS } from "./steps.js";

const PAGES = STEPS.filter((step) => !step.later);

export default function Guide({ params }) {
  const index = Math.max(
    0,
    PAGES.findIndex(({ key }) => key === params.step),
  );
  return html`<${Loaded} from=${useCall("settings.read")}>
    ${(settings) =>
      html`<${Greeting} index=${index} />
        <${Page} key=${index} index=${index} settings=${settings} />`}
  <//>`;
}

function Greeting({ index }) {
  const mark = ({ key, names }, at) =>
    html`<a
      href=${address("welcome", { step: key })}
      class=${at <= index ? "reached" : ""}
      aria-label=${t(...names)}
      aria-current=${at === index ? "step" : null}
    ></a>`;
  return html`<header>
    <img src="/static/icon.svg" alt="" />
    ${
      index === 0 &&
      html`<h1>${t(`来认识一下 ${home.name}`, `Come and meet ${home.name}`)}</h1>
        <p class="soft">
          ${t("每一步都可以跳过，以后在「设置」里随时能改。", "Skip any step, and find it later in Settings.")}
        </p>`
    }
    <nav aria-label=${t("步骤", "Steps")}>${PAGES.map(mark)}</nav>
  </header>`;
}

function Page({ index, settings }) {
  const { key, names, lead, Step } = PAGES[index];
  const { run, busy, fault } = useAction();
  const skip = unsaved.use() ? t("不保存，跳过", "Skip unsaved") : t("跳过", "Skip");
  const heading = useRef();
  useLayoutEffect(() => heading.current.focus({ preventScroll: true }), []);
  useLayoutEffect(() => scrollTo(0, 0), []);

  async function turn(to) {
    if (PAGES[to]) return go("welcome", { step: PAGES[to].key });
    await call("guide.end");
    go("chat");
  }
  async function next() {
    const here = place.get();
    const goesOn = (await unsaved.get()?.()) !== false;
    if (goesOn && place.get() === here) await turn(index + 1); // a slow save may have been skipped
  }
  // Enter in a field presses the hidden button of its `StepForm`.
  const entered = (event) => event.submitter?.name === "next" && !busy && run(next);
  return html`<section class="card step ${key}" onSubmit=${entered}>
    <div>
      <small>${t(`第 ${index + 1} 步，共 ${PAGES.length} 步`, `Step ${index + 1} of ${PAGES.length}`)}</small>
      <h2 ref=${heading} tabindex="-1">${t(...names)}</h2>
      <p class="soft">${t(...lead)}</p>
    </div>
    <${Step} guiding=${true} settings=${settings} />
    <footer class="row">
      ${fault}
      ${index > 0 && html`<button class="button" onClick=${() => turn(index - 1)}>${t("上一步", "Back")}</button>`}
      <button class="button skip" onClick=${() => run(() => turn(index + 1))}>${skip}</button>
      <button class="button primary" disabled=${busy} onClick=${() => run(next)}>
        ${PAGES[index + 1] ? t("下一步", "Next") : t("开始聊天", "Start chatting")}
      </button>
    </footer>
  </section>`;
}
