// Where the owner writes, and adds pictures, files and recordings.

import { useCall } from "../../shell/api.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../../shell/ui.js";
import { home, t } from "../../shell/words.js";
import { Quoted } from "./carried.js";
import { attach, detach, draft, isEmpty, resume, revise, send } from "./draft.js";
import { Recorder } from "./recorder.js";

// Safari ends a composition before the key that confirmed it arrives, with this code.
const IME_KEY = 229;
const CLIP = "M20 11l-8 8a5 5 0 0 1-7-7l8-8a3.4 3.4 0 0 1 5 5l-8 8a1.6 1.6 0 0 1-2.4-2.4L15 7";

export function Composer({ sent }) {
  const { text, files, quote, busy, fault } = draft.use();
  const [box, picker] = [useRef(), useRef()];
  const dropping = useDrop();
  useLayoutEffect(() => void resume(), []);
  useEffect(() => void (quote && box.current.focus()), [quote]);

  async function submit(event) {
    event.preventDefault();
    if (await send()) sent();
  }
  function pressed(event) {
    const composing = event.isComposing || event.keyCode === IME_KEY;
    if (event.key === "Enter" && !event.shiftKey && !composing) submit(event);
  }
  function pasted(event) {
    const { files, types } = event.clipboardData;
    // An office program offers a picture of the copied text as well.
    if (!files.length || (types.includes("text/html") && types.includes("text/plain"))) return;
    event.preventDefault();
    attach(files);
  }
  function picked({ target }) {
    attach(target.files);
    target.value = ""; // so that the same file can be picked again
    box.current.focus();
  }

  const label = t(`对 ${home.name} 说`, `Write to ${home.name}`);
  const add = t("添加图片或文件", "Add a picture or file");
  return html`<form class="composer ${dropping ? "dropping" : ""}" onSubmit=${submit}>
    ${fault && html`<p class="fault" role="alert">${fault}</p>`}
    ${quote && html`<${Quoting} key=${quote.source_id} id=${quote.source_id} />`}
    ${
      files.length > 0 &&
      html`<ul class="staged">
        ${files.map((each) => html`<${Staged} key=${each.url} staged=${each} />`)}
      </ul>`
    }
    <input type="file" multiple hidden ref=${picker} onChange=${picked} />
    <button type="button" class="icon" aria-label=${add} title=${add} onClick=${() => picker.current.click()}>
      <svg viewBox="0 0 24 24" aria-hidden="true"><path d=${CLIP} /></svg>
    </button>
    <${Recorder} />
    <textarea
      ref=${box}
      rows="1"
      aria-label=${label}
      placeholder=${dropping ? t("松手即可添加", "Drop to add") : `${label}…`}
      autocomplete="off"
      enterkeyhint="send"
      value=${text}
      onInput=${(event) => revise({ text: event.target.value })}
      onKeyDown=${pressed}
      onPaste=${pasted}
    ></textarea>
    <button class="button primary" disabled=${busy || isEmpty({ text, files })}>
      ${t("发送", "Send")}
    </button>
  </form>`;
}

/** The quoted message is read live, so that it goes when it is forgotten. */
function Quoting({ id }) {
  const { data, error } = useCall("source.read", { source_id: id, around: 0 });
  const remove = () => revise({ quote: null });
  useLayoutEffect(() => void (error && remove()), [error]);
  return html`<div class="staged quoting">
    ${data && html`<${Quoted} quote=${data.source} />`}
    <${Remove} label=${t("不引用了", "Remove the quote")} does=${remove} />
  </div>`;
}

function Staged({ staged }) {
  const { file, url } = staged;
  return html`<li>
    ${file.type.startsWith("image/") && !file.type.includes("svg") && html`<img src=${url} alt="" />`}
    ${
      file.type.startsWith("audio/")
        ? html`<audio controls src=${url} aria-label=${file.name}></audio>`
        : html`<span>${file.name}</span>`
    }
    <${Remove} label=${t(`去掉 ${file.name}`, `Remove ${file.name}`)} does=${() => detach([staged])} />
  </li>`;
}

const Remove = ({ label, does }) =>
  html`<button type="button" class="icon" aria-label=${label} onClick=${does}>×</button>`;

/** Takes files dropped anywhere on the page, and says whether some are held over it. */
function useDrop() {
  const [dropping, setDropping] = useState(false);
  useEffect(() => {
    function dragged(event) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault(); // or the browser would leave the page for the file
      setDropping(event.type === "dragover");
      if (event.type === "drop") attach(event.dataTransfer.files);
    }
    const listening = new AbortController();
    for (const name of ["dragover", "dragleave", "drop"])
      addEventListener(name, dragged, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return dropping;
}
