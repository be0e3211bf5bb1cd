// The foot of the conversation: that Kin is writing, or why its reply has not come.

import { call } from "../../shell/api.js";
import { Action, Advice } from "../../shell/parts.js";
import { html, useEffect, useState } from "../../shell/ui.js";
import { duration, home, nextTry, t } from "../../shell/words.js";

const PATIENCE_MS = 60_000;

export const Writing = () =>
  html`<p class="writing" role="status">
    ${t(`${home.name} 正在输入…`, `${home.name} is writing…`)}
  </p>`;

export function Owed({ reply: { job_id: id, state, since, cause, remedy, next_try_at: next } }) {
  const waited = useWait(since);
  const [askedAgain, setAskedAgain] = useState(false);
  if (!cause && waited < PATIENCE_MS) return html`<${Writing} />`;

  const long = waited >= PATIENCE_MS && duration(waited);
  const slow = t(`已经等了 ${long}，模型还没有回答。`, `No answer from the model after ${long}.`);
  const trying = state === "running" && (cause || askedAgain);
  const outlook = trying
    ? t("正在重试…", "Trying again…")
    : next
      ? nextTry(next)
      : cause && t("不会自己再试。", "It will not try again by itself.");
  const retry = () => call("jobs.retry", { id }).then(() => setAskedAgain(true));
  return html`<div class="notice owed" role="status">
    <p class="said">
      ${cause ? html`${t("还没能回你：", "No reply yet: ")}<${Advice} cause=${cause} remedy=${remedy} />` : slow}
    </p>
    <div class="row">
      <small class="grow">
        ${cause && long && t(`已经等了 ${long}。`, `Waiting for ${long}. `)}${outlook}
      </small>
      <${Action} class="small" does=${retry}>${t("现在重试", "Retry now")}<//>
    </div>
  </div>`;
}

/** The milliseconds since a time. A hung call commits nothing, so a timer ends the patience. */
function useWait(since) {
  const waited = Date.parse(home.now) - Date.parse(since);
  const [least, setLeast] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setLeast(PATIENCE_MS), PATIENCE_MS - waited);
    return () => clearTimeout(timer);
  }, []);
  return Math.max(waited, least);
}
