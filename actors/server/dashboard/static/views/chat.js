// The one conversation that every channel shares, or one imported chat.

import { useCall } from "../shell/api.js";
import { Empty, Loaded, ToSettings } from "../shell/parts.js";
import { useKept, visit } from "../shell/place.js";
import { html } from "../shell/ui.js";
import { home, t } from "../shell/words.js";
import { Composer } from "./chat/composer.js";
import { Lines } from "./chat/lines.js";
import { useGreeting } from "./chat/portrait.js";
import { useScroll } from "./chat/scroll.js";
import { Steering } from "./chat/steering.js";
import { Owed, Writing } from "./chat/waiting.js";

const LATEST = { thread: "" };

/** With `at` and `source` in its address, it opens on that message, in its `thread`. */
export default function Chat({ params: { at, source, thread } }) {
  return html`<${Conversation} key=${visit.use().id} ...${{ at, source, thread }} />`;
}

// It holds one stretch around a place, so years of talk cost no more than a day's.
function Conversation({ at, source, thread = "" }) {
  const [around, setAround] = useKept("around", at ? { at, thread } : LATEST);
  const history = useCall("chat.history", around);
  const { lines = [], earlier, later, writing, owed, portrait } = history.data ?? {};
  const behind = Boolean(later || around.thread);
  const greeting = useGreeting(history.data);
  const scroll = useScroll(history, at && { at, source });

  function toLatest() {
    scroll.toFoot();
    setAround(LATEST);
  }
  function toDay({ target }) {
    if (!target.value || !target.validity.valid) return;
    scroll.toDay();
    setAround({ day: target.value, thread: around.thread });
  }
  function more({ at, turn }, label) {
    function turnPage() {
      scroll.stay();
      setAround({ at, turn, thread: around.thread });
    }
    return html`<button class="button small more" onClick=${turnPage}>${label}</button>`;
  }
  function scrolled() {
    // Back at the end it follows new messages, however many come.
    if (scroll.note() && !behind && !history.loading) setAround(LATEST);
  }

  return html`${!home.models.reply && html`<${NoModel} />`}
    <section class="card chat">
      ${
        (earlier || behind) &&
        html`<header>
          <label class="row soft">
            ${t("跳到某天", "Go to a day")}
            <input
              type="date"
              min="1900-01-01"
              max="2999-12-31"
              defaultValue=${around.day}
              onChange=${toDay}
            />
          </label>
          ${
            (behind || scroll.away) &&
            html`<button class="button small" onClick=${toLatest}>
              ${t("回到最新", "Latest")}
            </button>`
          }
        </header>`
      }
      <div
        class="thread"
        role="log"
        aria-label=${t("聊天记录", "Conversation")}
        aria-live=${around === LATEST ? "polite" : "off"}
        tabindex="0"
        ref=${scroll.box}
        onScroll=${scrolled}
      >
        ${earlier && lines.length > 0 && more(lines[0], t("更早的消息", "Earlier messages"))}
        <${Loaded} from=${history}>
          ${() =>
            lines.length || greeting
              ? html`<${Lines} ...${{ lines, greeting, portrait }} opened=${around.day} />`
              : html`<${Empty}>
                  ${t(
                    `还没有聊过。在下面对 ${home.name} 说第一句话吧。`,
                    `Nothing has been said yet. Write to ${home.name} below.`,
                  )}
                <//>`}
        <//>
        ${!later && html`<${Steering} lines=${lines} answered=${!writing && !owed} />`}
        ${later && lines.length > 0 && more(lines.at(-1), t("之后的消息", "Later messages"))}
      </div>
      ${!behind && (owed ? html`<${Owed} key=${owed.job_id} reply=${owed} />` : writing && html`<${Writing} />`)}
      <${Composer} sent=${toLatest} />
    </section>`;
}

function NoModel() {
  return html`<p class="notice">
    ${t(
      `还没有设置模型，所以 ${home.name} 不会回话，但照样会记住、有感受、事后来问你。`,
      `No model is set, so ${home.name} will not reply. It still remembers, feels and follows up. `,
    )}
    <${ToSettings} step="model">${t("去设置模型", "Set a model")}<//>
  </p>`;
}
