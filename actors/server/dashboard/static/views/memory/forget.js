// Shows what forgetting would erase and what it cannot, asks, and erases.

import { call } from "../../shell/api.js";
import { Dialog, Loaded, Quote, Tag, useAction } from "../../shell/parts.js";
import { address, dropKept, go } from "../../shell/place.js";
import { kindName } from "../../shell/terms.js";
import { html, useLayoutEffect, useState } from "../../shell/ui.js";
import { channelName, home, t } from "../../shell/words.js";
import { look, looking } from "./looking.js";

const COPIES = {
  platform: (name) => t(`聊天记录（${channelName(name)}）`, `The chat on ${channelName(name)}`),
  provider: (name) => t(`发给模型服务商 ${name} 的内容`, `What was sent to the model at ${name}`),
  import: () => t("导入或恢复时用的文件", "The file that it was imported or restored from"),
  workspace: (name) => t(`它所在的记忆文件 ${name}`, `The memory file that it came from, ${name}`),
  file: (name) => t(`文件 ${name}`, `The file ${name}`),
  source: (source) =>
    html`<a href=${address("memory", { source })}
      >${t("另一条带有部分相同字句的消息", "Another message that has some of its words")}</a
    >`,
  elsewhere: () => t("导出的文件，和放在别处的备份", "Exports, and backups kept elsewhere"),
};

// The ledgers whose records are named. The rest are counted.
const NAMED = ["fact", "node", "reminder"];

/**
 * `behind` says that the ids are the messages behind a fact.
 * `forgotten(notice)` follows the erasing, and by default shows the notice in Memory.
 */
export function Forget(props) {
  const [asking, setAsking] = useState(false);
  return html`<button class="button small" onClick=${() => setAsking(true)}>
      ${t("忘掉", "Forget")}
    </button>
    ${asking && html`<${Question} ...${props} close=${() => setAsking(false)} />`}`;
}

function backToMemory(done) {
  look({ done });
  go("memory");
}

function Question({ ids, behind, forgotten = backToMemory, close }) {
  // What is erased is what was shown, even if the fact gains evidence meanwhile.
  const [[source_id, ...also]] = useState(ids);
  const [preview, setPreview] = useState({ loading: true });
  const { run, busy, fault } = useAction();

  // A dry run reads every message, so it is made once and not kept live.
  useLayoutEffect(() => {
    call("source.forget", { source_id, also, dry_run: true }).then(
      (data) => setPreview({ data }),
      (error) => setPreview({ error: error.message }),
    );
  }, []);

  async function forget() {
    const count = (await call("source.forget", { source_id, also })).sources.length;
    // The search may hold the very words.
    look({ query: "", forgets: looking.get().forgets + 1 });
    dropKept();
    forgotten(t(`已经忘掉 ${count} 条消息。`, `Messages forgotten: ${count}.`));
  }

  const why = t(
    "事实会从原话里重新学到，所以要忘掉的是它背后的消息。",
    "A fact would be learned again from its messages, so it is they that are forgotten.",
  );
  return html`<${Dialog} title=${t("要忘掉吗？", "Forget this?")} close=${close}>
    ${behind && html`<p class="soft">${why}</p>`}
    ${
      preview.loading &&
      html`<p class="soft">${t("正在查看会牵连到什么…", "Finding what would go with it…")}</p>`
    }
    <${Loaded} from=${preview}>${(data) => html`<${Loss} ...${data} />`}<//>
    ${fault}
    <footer>
      <button class="button" disabled=${busy} onClick=${close}>${t("留着", "Keep it")}</button>
      ${
        preview.data &&
        html`<button class="button danger" disabled=${busy} onClick=${() => run(forget)}>
          ${busy ? t("正在抹去…", "Erasing…") : t("永远忘掉", "Forget for good")}
        </button>`
      }
    </footer>
  <//>`;
}

function Loss({ sources, deleted, blanked, named, memory_file, beyond_reach }) {
  const listed = named.filter(({ ledger }) => NAMED.includes(ledger));
  const among = (entries) => (one) =>
    entries.some(({ ledger, id }) => ledger === one.ledger && id === one.id);
  const isNamed = among(listed);
  const [gone, emptied] = [deleted, blanked].map((all) => all.filter((each) => !isNamed(each)));
  const name = ({ ledger, text }, note) =>
    html`<li>
      <${Tag}>${kindName(ledger)}<//>
      <span><span class="said">${text}</span>${note && html` <small>${note}</small>`}</span>
    </li>`;
  const stays = t("（记录保留，去掉文字）", "(stays, without its words)");
  const besides = [
    gone.length &&
      t(`另有 ${gone.length} 条记录随之删除`, `Other records that go with it: ${gone.length}`),
    emptied.length &&
      t(
        `另有 ${emptied.length} 条记录保留，但去掉文字`,
        `Other records that lose their words: ${emptied.length}`,
      ),
    memory_file && t("memory.md 里的相应段落也会删去", "Its paragraph leaves memory.md"),
  ];
  const points = (items) =>
    html`<ul class="points">
      ${items.map((item) => html`<li class="said">${item}</li>`)}
    </ul>`;
  return html`<h3>${t("将要抹去", "This would erase")}</h3>
    ${sources.map((said) => html`<${Quote} said=${said} />`)}
    <ul class="losses">
      ${listed.filter(among(deleted)).map((each) => name(each))}
      ${listed.filter(among(blanked)).map((each) => name(each, stays))}
    </ul>
    ${points(besides.filter(Boolean))}
    <h3>${t(`${home.name} 抹不到的副本`, `Copies that ${home.name} cannot erase`)}</h3>
    ${points(beyond_reach.map(({ kind, name }) => COPIES[kind](name)))}
    <p><b>${t("抹去之后无法恢复。", "This cannot be undone.")}</b></p>`;
}
