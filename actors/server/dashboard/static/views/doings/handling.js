// What the owner can do with a work: read it, download it, have it sent.

import { call, newId, useCall } from "../../shell/api.js";
import { Action, Dialog, Loaded } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { t } from "../../shell/words.js";

export function Handling({ work }) {
  const [reading, setReading] = useState(false);
  // The id lasts until a send succeeds, so that a retry after a lost answer sends nothing twice.
  const [id, setId] = useState(newId);
  const send = () => call("work.send", { id, work_id: work.id }).then(() => setId(newId()));
  const sent = work.deliveries.length > 0;
  return html`<div class="row">
    <button class="button small" onClick=${() => setReading(true)}>${t("打开", "Read")}</button>
    <${Download} work=${work} class="small" />
    ${
      !work.needs_review &&
      work.delivery !== "sending" &&
      html`<${Action} class="small" does=${send}>
        ${sent ? t("再发一次", "Send again") : t("发给我", "Send to me")}
      <//>`
    }
    ${reading && html`<${Reader} work=${work} close=${() => setReading(false)} />`}
  </div>`;
}

const Download = ({ work, class: name = "" }) =>
  html`<a class="button ${name}" href=${`/files/works/${encodeURIComponent(work.id)}`} download>
    ${t("下载", "Download")}
  </a>`;

function Reader({ work, close }) {
  const rest = t("后面还有，下载后可以看全。", "There is more. Download it for the rest.");
  const file = ({ name, text, cut }) =>
    html`<h3 class="said">${name}</h3>
      ${
        text === null
          ? html`<p class="soft">
              ${t("这不是纯文本，请下载后打开。", "This is not plain text. Download it to open it.")}
            </p>`
          : html`<pre class="inset said doing-text">${text}</pre>`
      }
      ${cut && html`<p class="soft">${rest}</p>`}`;
  return html`<${Dialog} class="doing-reader" title=${work.title} close=${close}>
    <${Loaded} from=${useCall("work.text", { work_id: work.id })}>
      ${({ files, more }) => [files.map(file), more && html`<p class="soft">${rest}</p>`]}
    <//>
    <small>${t("文件在：", "Kept at: ")}<span class="said">${work.path}</span></small>
    <footer><${Download} work=${work} /></footer>
  <//>`;
}
