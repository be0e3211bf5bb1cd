// What a line carries besides its words: a quotation, pictures, voice notes, files or a work.

import { Tag } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { t, who, word } from "../../shell/words.js";

const MEDIA = {
  picture: ["图片", "Picture"],
  voice: ["语音", "Voice note"],
  video: ["视频", "Video"],
  file: ["文件", "File"],
};
const STATES = {
  pending: ["还在读…", "Being read…"],
  no_reader: ["还没有能看或听它的模型", "No model is set that can see or hear it"],
  unsupported: ["读不了这种格式", "Its format cannot be read"],
  empty: ["里面没有话或文字", "It holds no speech or text"],
  damaged: ["文件已损坏", "It is damaged"],
  too_large: ["太大了，没有读", "Too large to read"],
  no_room: ["存储配额已满，没有保存", "Not kept: the quota is full"],
  not_fetched: ["没能下载", "It could not be downloaded"],
  failed: ["没能读出来", "It could not be read"],
};

export const nameOf = ({ name, medium }) => name || word(MEDIA, medium);

export const Quoted = ({ quote: { role, text } }) =>
  html`<blockquote class="quoted said">
    ${role && html`<b>${who({ role })}</b> `}${text}
  </blockquote>`;

export function Attachment({ line, index }) {
  const attachment = line.attachments[index];
  const { medium, size, sha256, state, text } = attachment;
  const [unplayable, setUnplayable] = useState(false); // such as HEIC or SILK
  const url = `/files/attachments/${encodeURIComponent(line.source_id)}/${index}`;
  const name = nameOf(attachment);
  const failed = () => setUnplayable(true);

  function shown() {
    if (!sha256) return html`<span class="file said">📎 ${name}</span>`;
    if (medium === "picture" && !unplayable && state !== "too_large")
      return html`<a href=${url} download title=${text || name}>
        <img src=${url} alt=${text || name} loading="lazy" onError=${failed} />
      </a>`;
    if (medium === "voice" && !unplayable)
      return html`<audio controls preload="metadata" src=${url} aria-label=${name} onError=${failed}></audio>`;
    return html`<${Download} url=${url} name=${name} size=${size} />`;
  }
  return html`<div class="attachment">
    ${shown()}
    ${state !== "read" && html`<${Tag} tone=${state === "pending" ? "" : "warn"}>${word(STATES, state)}<//>`}
  </div>`;
}

export const Work = ({ work: { id, name, size } }) =>
  html`<${Download} url="/files/works/${encodeURIComponent(id)}" name=${name} size=${size} />`;

function Download({ url, name, size }) {
  const amount = size < 1e6 ? `${Math.ceil(size / 1e3)} KB` : `${(size / 1e6).toFixed(1)} MB`;
  return html`<a class="file said" href=${url} download title=${t("下载", "Download")}
    >📎 ${name} <small>${amount}</small></a
  >`;
}
