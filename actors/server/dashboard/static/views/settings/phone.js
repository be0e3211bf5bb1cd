// Puts Kin on a phone. Every platform's words and fields come from the daemon.

import { call } from "../../shell/api.js";
import { Action, Confirm, Loaded, Tag, withCommands } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { home, t } from "../../shell/words.js";
import { Credentials, Guide } from "./phone/credentials.js";
import { Scan } from "./phone/scan.js";
import { usePolled } from "./polled.js";

export function Phone() {
  const offers = usePolled("phone.list");
  const [chosen, choose] = useState();
  return html`<${Loaded} from=${offers}>
    ${({ platforms }) => {
      // A phone may reload the page while its owner is away, sending the code.
      const name = chosen ?? platforms.find((each) => each.code || isPaired(each))?.name;
      const open = platforms.find((each) => each.name === name);
      return html`<div class="stack">
        <div class="platforms" role="group" aria-label=${t("聊天软件", "Chat app")}>
          ${platforms.map(
            (each) =>
              html`<button aria-pressed=${each === open} onClick=${() => choose(each.name)}>
                <b>${each.label}</b>
                ${isPaired(each) && html`<${Tag} tone="good">${t("已配对", "Paired")}<//>`}
              </button>`,
          )}
        </div>
        ${open && html`<${Platform} key=${name} offer=${open} refresh=${offers.refresh} />`}
      </div>`;
    }}
  <//>`;
}

const isPaired = (offer) => offer.has_credentials && offer.state.paired;

function Platform({ offer, refresh }) {
  const { name, label, state, code } = offer;
  const [replacing, setReplacing] = useState(false);
  const [link, setLink] = useState();
  async function added(result) {
    await refresh();
    setLink(result.link);
    setReplacing(false);
  }
  const act = (method) => () => call(method, { name }).then(refresh);

  if (replacing || !offer.has_credentials) {
    const back = html`<div class="row">
      <button class="button" onClick=${() => setReplacing(false)}>${t("取消", "Cancel")}</button>
    </div>`;
    return html`<${offer.by_qr ? Scan : Credentials} offer=${offer} added=${added} />
      ${replacing && back}`;
  }
  return html`<div class="stack">
    ${code ? html`<${Code} offer=${offer} link=${link} />` : html`<${Outcome} offer=${offer} />`}
    ${state.fault_text && html`<p class="fault" role="alert">${withCommands(state.fault_text)}</p>`}
    <div class="row">
      ${
        !code &&
        html`<${Action} class=${state.paired ? "" : "primary"} does=${act("phone.pair")}>
          ${state.paired ? t("重新配对", "Pair again") : t("获取配对码", "Get a pairing code")}
        <//>`
      }
      <button class="button" onClick=${() => setReplacing(true)}>
        ${offer.by_qr ? t("重新扫码", "Scan again") : t("更换凭证", "Change credentials")}
      </button>
      <${Confirm} label=${t("移除", "Remove")} does=${act("phone.remove")}>
        <p>
          ${t(
            `移除「${label}」后，${home.name} 不再在那里收发消息，保存的凭证会被删除。聊过的话都还在。`,
            `${home.name} will no longer talk on ${label}, and the saved credentials are deleted. What was said there is kept.`,
          )}
        </p>
      <//>
    </div>
  </div>`;
}

function Code({ offer: { code, state, once_connected: step }, link }) {
  if (step && !state.connected) {
    return html`<p class="soft" role="status">${t("正在连接…", "Connecting…")}</p>`;
  }
  return html`${step && html`<${Guide} text=${step} />`}
    <div class="pairing">
      <p>${t("最后一步：把这个配对码私聊发给机器人。", "Last, send the bot this code in a direct chat.")}</p>
      <output aria-label=${t("配对码", "Pairing code")}>${code}</output>
      ${
        link &&
        html`<a class="button" href=${link} target="_blank" rel="noreferrer">
          ${t("打开和机器人的聊天", "Open the chat with your bot")}
        </a>`
      }
      <small>${t("正在等你的消息。别把配对码给别人。", "Waiting for your message. Give the code to no one else.")}</small>
    </div>`;
}

function Outcome({ offer: { label, state } }) {
  if (state.invitation === "lapsed") {
    return html`<p class="notice" role="status">
      ${t("配对码已过期，或者输错的次数太多。", "The code has expired, or too many wrong ones were tried.")}
    </p>`;
  }
  return state.paired
    ? html`<p class="done" role="status">
        ${t(
          `配对成功。现在可以在「${label}」里和 ${home.name} 聊天了。`,
          `Paired. You can now talk with ${home.name} on ${label}.`,
        )}
      </p>`
    : html`<p class="soft">${t("凭证已保存，还差配对。", "The credentials are saved. Only pairing is left.")}</p>`;
}
