// Carries an unsent draft over a reload, in this tab's storage. Of a quotation it holds only the id.

import { call } from "../../shell/api.js";

const KEY = "kin_draft";

export const stored = () => JSON.parse(sessionStorage.getItem(KEY));

export function store({ text, files, quote, id, tried }) {
  sessionStorage.removeItem(KEY);
  if (!text && !files.length && !quote) return;
  // A duplicated tab copies its storage, so the id is kept only if Kin may already have it.
  const triedAs = tried.length ? id : null;
  const kept = { text, quoted: quote?.source_id, hadFiles: files.length > 0, triedAs };
  try {
    sessionStorage.setItem(KEY, JSON.stringify(kept));
  } catch {
    // Past the browser's quota, the draft lasts only as long as the page.
  }
}

/** Whether these very words reached Kin, though the page never heard so. */
export async function arrived({ text, triedAs }) {
  const { lines } = await call("chat.history", { thread: "" });
  const line = lines.findLast((each) => each.role === "owner" && each.text === text);
  if (!line) return false;
  const { source } = await call("source.read", { source_id: line.source_id, around: 0 });
  return source.message_id === triedAs;
}
