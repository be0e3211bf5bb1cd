// Imports a file of past chats. The formats, the questions and the findings are the daemon's.

import { call, useCall } from "../../shell/api.js";
import { Action, Loaded, useAction, withCommands } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { home, number, t } from "../../shell/words.js";
import { useSaveOnNext } from "./form.js";
import { usePolled } from "./polled.js";
import { FilePicker, upload } from "./upload.js";

const STAGES = {
  idle: Choose,
  reading: Working,
  asking: Decide,
  ready: Decide,
  saving: Working,
  done: Ended,
  failed: Ended,
};

export function History() {
  const status = usePolled("history.status");
  const act = (method, params) => call(method, params).then(status.refresh);
  return html`<${Loaded} from=${status}>
    ${(job) =>
      html`${job.name && html`<h3 class="said">${job.name}</h3>`}
        <${STAGES[job.stage]} key=${job.question?.key} job=${job} act=${act} />
        ${["idle", "done", "failed"].includes(job.stage) && html`<${Learning} />`}`}
  <//>`;
}

function Choose({ job: { formats, max_bytes: limit }, act }) {
  const { run, busy, fault } = useAction();
  const most = `${limit / 2 ** 30} GB`;
  async function open(file) {
    if (file.size > limit) {
      throw new Error(t(`文件超过了 ${most} 的上限。`, `The file is past the limit of ${most}.`));
    }
    await act("history.open", { upload: await upload("history", file), name: file.name });
  }
  return html`<${FilePicker} class="drop" disabled=${busy} chosen=${(file) => run(() => open(file))}>
      <b>${busy ? t("正在上传…", "Uploading…") : t("选择导出的文件", "Choose an exported file")}</b>
      <small>${formats.join(" · ")}</small>
      <small>
        ${t(
          `最大 ${most}。先看看里面有什么，你确认后才导入。`,
          `Up to ${most}. You see what it holds before anything is imported.`,
        )}
      </small>
    <//>
    ${fault}`;
}

function Working({ job: { stage, records, total }, act }) {
  const label = stage === "saving" ? t("正在导入…", "Importing…") : t("正在读取…", "Reading…");
  const count = total ? `${number(records)} / ${number(total)}` : records > 0 && number(records);
  return html`<p role="status">${label} <span class="soft">${count}</span></p>
    <progress aria-label=${label} max=${total ?? 1} value=${total ? records : 0}></progress>
    <div class="row">
      <${Action} does=${() => act("history.close")}>${t("停止", "Stop")}<//>
      ${
        stage === "saving" &&
        html`<small>
          ${t(
            "可以先做别的，导入会继续。停止后，已导入的会留下。",
            "It goes on if you leave this page. If you stop it, what is imported stays.",
          )}
        </small>`
      }
    </div>`;
}

function Decide({ job: { stage, question, answers, lines }, act }) {
  const [picked, pick] = useState((question?.key === "chats" && answers.chats) || []);
  const { run, busy, fault } = useAction();
  const save = stage === "ready";
  const all = question ? { ...answers, [question.key]: picked } : answers;
  useSaveOnNext(true, () => {
    throw new Error(t("这个文件还没导入。请先完成或取消。", "This file is not imported yet. Finish or cancel first."));
  });
  return html`<${Lines} lines=${lines} />
    ${question && html`<${Question} question=${question} picked=${picked} pick=${pick} />`}
    <div class="row">
      <button
        class="button primary"
        disabled=${busy || !(save || picked.length)}
        onClick=${() => run(() => act("history.continue", { answers: all, save }))}
      >
        ${save ? t("导入", "Import") : t("继续", "Continue")}
      </button>
      <${Action} does=${() => act("history.close")}>${t("取消", "Cancel")}<//>
      ${fault}
    </div>`;
}

function Question({ question: { key, text, options, many }, picked, pick }) {
  function toggle(value, on) {
    const others = many ? picked.filter((each) => each !== value) : [];
    pick(on ? [...others, value] : others);
  }
  const option = ({ value, label }) =>
    html`<label>
      <input
        type=${many ? "checkbox" : "radio"}
        name=${key}
        checked=${picked.includes(value)}
        onChange=${({ target }) => toggle(value, target.checked)}
      />
      <span class="said">${label}</span>
    </label>`;
  return html`<fieldset class="question">
    <legend>${text}</legend>
    <div>${options.map(option)}</div>
  </fieldset>`;
}

const Lines = ({ lines }) => lines.map((line) => html`<p class="said">${withCommands(line)}</p>`);

function Ended({ job: { stage, lines, skipped }, act }) {
  const [first, ...rest] = lines;
  const [tone, role] = stage === "done" ? ["done", "status"] : ["fault", "alert"];
  return html`<p class="${tone} said" role=${role}>${withCommands(first)}</p>
    <${Lines} lines=${rest} />
    ${
      skipped.length > 0 &&
      html`<details class="fold">
        <summary>${t("跳过了哪些", "What was skipped")}</summary>
        <${Lines} lines=${skipped} />
      </details>`
    }
    <div class="row">
      <${Action} does=${() => act("history.close")}>${t("再选一个文件", "Choose another file")}<//>
    </div>`;
}

/** An import sends nothing to a model until the owner has seen the cost. */
function Learning() {
  // The estimate goes through every imported message, and with no model there is nothing to offer.
  const estimate = useCall("consolidation.estimate", home.models.consolidate ? {} : null);
  const { messages, agreed, tokens, usd, model } = estimate.data ?? {};
  if (!model || !messages) return null;
  const price = usd === null ? "" : ` (US$${usd.toFixed(2)})`;
  if (agreed === messages) return html`<p class="soft">${t("已经开始在后台整理了。", "It has begun, in the background.")}</p>`;
  return html`<div class="inset stack">
    <p>
      ${t(
        `导入的消息现在就能被想起。要从这 ${number(messages)} 条里整理出关于你的事实，大约要向 ${model} 发送 ${number(tokens)} 个 token${price}。你不点就不会发送。`,
        `Imported messages can be recalled already. Learning facts from ${number(messages)} messages would send about ${number(tokens)} tokens to ${model}${price}. Nothing is sent unless you start it.`,
      )}
    </p>
    <div class="row">
      <${Action} does=${() => call("consolidation.begin")}>
        ${t("开始整理", "Start learning")}
      <//>
    </div>
  </div>`;
}
