// What the owner is about to send. It stays until Kin has said that it is saved.

import { call, link, newId } from "../../shell/api.js";
import { causeOf } from "../../shell/faults.js";
import { shared } from "../../shell/ui.js";
import { t } from "../../shell/words.js";
import { arrived, store, stored } from "./stored.js";

const MAX_FILES = 10;
const MAX_BYTES = 6_000_000; // in base64 they must fit one request, which is 8 MiB

export const draft = shared({ text: "", files: [], quote: null, id: newId(), tried: [] });

export function revise(changes) {
  draft.set({ ...draft.get(), ...changes });
  store(draft.get());
}

/** Takes up what was being written before a reload. */
export async function resume() {
  const before = stored();
  if (!before || !isEmpty(draft.get())) return;
  const { text, quoted, hadFiles, triedAs } = before;
  const fault =
    hadFiles && t("刷新后文件没有保留，请重新添加。", "A reload keeps no files. Add them again.");
  revise({ text, quote: quoted ? { source_id: quoted } : null, fault });
  if (!triedAs) return;
  revise({ id: triedAs, tried: ["before the reload"] });
  // If Kin cannot say, the draft stays, and its id still stops it from being doubled.
  const sent = await arrived(before).catch(() => false);
  if (sent && draft.get().text === text) {
    revise({ text: "", quote: null, fault: null, id: newId(), tried: [] });
  }
}

export const isEmpty = ({ text, files }) => !text.trim() && !files.length;

/** Adds the files that fit, and says which did not. */
export function attach(picked) {
  const files = [...draft.get().files];
  const refused = [];
  for (const file of picked) {
    const bytes = files.reduce((sum, each) => sum + each.file.size, file.size);
    if (!file.size || bytes > MAX_BYTES || files.length >= MAX_FILES) refused.push(file.name);
    else files.push({ file, url: URL.createObjectURL(file) });
  }
  const fault =
    refused.length > 0 &&
    t(
      `没有加上：${refused.join("、")}。一条消息最多带 ${MAX_FILES} 个文件，总共 6 MB，不能是空文件。`,
      `Not added: ${refused.join(", ")}. A message takes up to ${MAX_FILES} files, 6 MB in all, and no empty one.`,
    );
  revise({ files, fault });
}

export function detach(gone) {
  gone.forEach(({ url }) => URL.revokeObjectURL(url));
  revise({ files: draft.get().files.filter((each) => !gone.includes(each)) });
}

/** Says whether the draft was saved. */
export async function send() {
  const { text, files, quote, id, tried, busy } = draft.get();
  if (busy || isEmpty(draft.get())) return false;
  const version = JSON.stringify([text, files.map(({ url }) => url), quote?.source_id]);
  revise({ busy: true, fault: null, tried: [...tried, version] });
  try {
    const attachments = await Promise.all(files.map(encoded));
    const message = { id, text, attachments, reply_to: quote?.source_id };
    const { duplicate } = await call("chat.send", message);
    // An attempt that seemed to fail was saved, perhaps with other words than these.
    const unsaved = duplicate && tried.some((each) => each !== version);
    const now = draft.get();
    const fault =
      unsaved &&
      t(
        "先前那次其实已经发出去了。改过的这段还想发的话，请再发一次。",
        "Your earlier try did arrive. Send again if you want this version too.",
      );
    revise({ id: newId(), tried: [], busy: false, fault });
    if (unsaved) return false;
    detach(files);
    revise({
      text: now.text.startsWith(text) ? now.text.slice(text.length) : now.text,
      quote: now.quote === quote ? null : now.quote,
    });
    return true;
  } catch (error) {
    const cause = link.get() === "up" ? ` (${causeOf(error)})` : "";
    const advice = t(
      "没能确认发出。你的话还在，再发一次也不会重复。",
      "It may not have been sent. Your words are still here, and sending again will not double them.",
    );
    revise({ busy: false, fault: advice + cause });
    return false;
  }
}

function encoded({ file }) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    const unread = t(
      `读不了 ${file.name}，请移除后重新添加`,
      `${file.name} cannot be read; remove it and add it again`,
    );
    reader.onerror = () => reject(new Error(unread));
    reader.onload = () => {
      const data = reader.result.slice(reader.result.lastIndexOf(",") + 1);
      resolve({ name: file.name, media_type: file.type, data });
    };
    reader.readAsDataURL(file);
  });
}
