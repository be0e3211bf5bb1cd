// Where the owner writes. Words stay in the box until Kin has said that they are saved.

import { call, link, newId } from "../../shell/api.js";
import { html, shared } from "../../shell/ui.js";
import { home, t } from "../../shell/words.js";

// Safari ends a composition before the key that confirmed it arrives, with this code.
const IME_KEY = 229;

// It outlives the view, but never reaches the browser's storage.
const draft = shared({ text: "", id: newId(), tried: [] });
const revise = (changes) => draft.set({ ...draft.get(), ...changes });

/** Says whether the words in the box were saved. */
async function send() {
  const { text, id, tried, busy } = draft.get();
  if (busy || !text.trim()) return false;
  revise({ busy: true, fault: null, tried: [...tried, text] });
  try {
    const { duplicate } = await call("chat.send", { id, text });
    // An attempt that seemed to fail was saved, perhaps with other words than these.
    const unsaved = duplicate && tried.some((each) => each !== text);
    const typed = draft.get().text;
    const rest = !unsaved && typed.startsWith(text) ? typed.slice(text.length) : typed;
    const fault =
      unsaved &&
      t(
        "先前那次其实已经发出去了。改过的这段还想发的话，请再发一次。",
        "Your earlier try did arrive. Send again if you want this version too.",
      );
    draft.set({ text: rest, id: newId(), tried: [], fault });
    return !unsaved;
  } catch (error) {
    const cause = link.get() === "up" ? ` (${error.message})` : "";
    const advice = t(
      "没能确认发出。你的话还在，再发一次也不会重复。",
      "It may not have been sent. Your words are still here, and sending again will not double them.",
    );
    revise({ busy: false, fault: advice + cause });
    return false;
  }
}

export function Composer({ sent }) {
  const { text, busy, fault } = draft.use();

  async function submit(event) {
    event.preventDefault();
    if (await send()) sent();
  }
  function pressed(event) {
    const composing = event.isComposing || event.keyCode === IME_KEY;
    if (event.key === "Enter" && !event.shiftKey && !composing) submit(event);
  }

  const label = t(`对 ${home.name} 说`, `Write to ${home.name}`);
  return html`<form class="composer" onSubmit=${submit}>
    ${fault && html`<p class="fault" role="alert">${fault}</p>`}
    <textarea
      rows="1"
      aria-label=${label}
      placeholder="${label}…"
      autocomplete="off"
      enterkeyhint="send"
      value=${text}
      onInput=${(event) => revise({ text: event.target.value })}
      onKeyDown=${pressed}
    ></textarea>
    <button class="button primary" disabled=${busy || !text.trim()}>${t("发送", "Send")}</button>
  </form>`;
}
