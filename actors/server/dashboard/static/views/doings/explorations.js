import { useCall } from "../../shell/api.js";
import { useLatest } from "../../shell/paging.js";
import { Card, Empty, Heading, Loaded, ReviewTag, State, Tag, Why } from "../../shell/parts.js";
import { html } from "../../shell/ui.js";
import { home, t, when, word } from "../../shell/words.js";
import { Told } from "../graph/names.js";
import { Stop } from "./stop.js";

const STATES = {
  running: ["进行中", "Under way", "accent"],
  halting: ["正在停下", "Stopping", "warn"],
  finished: ["完成了", "Done", "good"],
  partial: ["中途停下", "Stopped early", "warn"],
  failed: ["没做成", "Failed", "bad"],
  crashed: ["被打断了", "Interrupted", "bad"],
};
const KINDS = { explore: ["探索", "Exploring"], create: ["创作", "Making"] };
const HALTS = {
  deadline: ["时间用完了", "time ran out"],
  preempted: ["先去做别的事了", "it gave way to other work"],
  cancelled: ["按要求停下", "stopped on request"],
  stopping: ["当时正在关闭", "shut down meanwhile"],
};
const DECISIONS = {
  share: ["决定告诉你", "decided to tell you"],
  defer: ["打算晚点再说", "decided to tell you later"],
  keep: ["决定先自己留着", "decided to keep it for now"],
};

export function Explorations() {
  const { limit, latest, earlier } = useLatest("explorations");
  return html`<${Card} title=${t("探索", "Explorations")}>
    <${Loaded} from=${useCall("exploration.list", { limit })}>
      ${({ explorations: runs }) =>
        runs.length
          ? html`<ul class="list">
                ${latest(runs).map((run) => html`<${Run} key=${run.id} run=${run} />`)}
              </ul>
              ${earlier(runs)}`
          : html`<${Empty}>
              ${t(
                `还没有探索过什么。聊聊你好奇的事吧；设置好探索之后，${home.name} 会自己去查。`,
                `Nothing explored yet. Say what you wonder about: once exploring is set up, ${home.name} looks into things unasked.`,
              )}
            <//>`}
    <//>
  <//>`;
}

function Run({ run }) {
  const state = run.state === "running" && run.halt ? "halting" : run.state;
  const facts = [
    word(KINDS, run.kind),
    when(run.started_at),
    run.halt && word(HALTS, run.halt),
    run.decision && word(DECISIONS, run.decision),
  ];
  const finding = (each) =>
    html`<${Finding} key=${each.id} finding=${each} tellable=${run.kind === "explore"} />`;
  return html`<li>
    <${Heading} of=${run} text=${run.question}>
      <${State} table=${STATES} state=${state} />
      ${state === "running" && html`<${Stop} run=${run} />`}
    <//>
    <small>${facts.filter(Boolean).join(" · ")}</small>
    <ul>
      ${run.findings.map(finding)}
    </ul>
    <${Loose} title=${t("还想知道：", "Still open: ")} lines=${run.open_questions} />
    <${Loose} title=${t("没能查到：", "Out of reach: ")} lines=${run.unknown} />
    <${Loose} title=${t("出了问题：", "What went wrong: ")} lines=${run.error ? [run.error_text] : []} />
  </li>`;
}

const Loose = ({ title, lines }) =>
  lines.length > 0 &&
  html`<p><span class="soft">${title}</span><span class="said">${lines.join("\n")}</span></p>`;

function Finding({ finding, tellable }) {
  const source = (text) =>
    html`<small class="row">
      <${Source} text=${text} />
      ${finding.unverified.includes(text) && html`<${Tag} tone="warn">${t("未核实", "Unverified")}<//>`}
    </small>`;
  return html`<li class="inset">
    <div class="head">
      <p><${Why} subject=${finding.id} class="said">${finding.text}<//></p>
      <${ReviewTag} of=${finding} />${tellable && html`<${Told} told=${finding.shared} />`}
    </div>
    ${finding.sources.map(source)}
    ${tellable && !finding.sources.length && html`<small>${t("没有给出来源", "No source given")}</small>`}
  </li>`;
}

const Source = ({ text }) =>
  /^https?:\/\//i.test(text)
    ? html`<a class="said" href=${text} target="_blank" rel="noreferrer noopener">${text}</a>`
    : html`<span class="said">${text}</span>`;
