// The bond: its level and counts, titles, shared moments, and the figure's settings.

import { useCall } from "../shell/api.js";
import { Card, Loaded } from "../shell/parts.js";
import { html } from "../shell/ui.js";
import { day, duration, number, t } from "../shell/words.js";
import { Moments } from "./bond/moments.js";
import { Titles } from "./bond/titles.js";
import { Wardrobe } from "./bond/wardrobe.js";

export default function Bond() {
  const titles = useCall("bond.titles");
  return html`<${Loaded} from=${useCall("bond")}>${(bond) => html`<${Level} ...${bond} />`}<//>
    <div class="columns">
      <div class="stack"><${Moments} /><${Wardrobe} titles=${titles.data?.titles ?? []} /></div>
      <${Loaded} from=${titles}>${(data) => html`<${Titles} ...${data} />`}<//>
    </div>`;
}

function Level({ level, xp, levelXp, nextLevelXp, stats, tokens }) {
  const left = number(nextLevelXp - xp);
  const toGo = t(`再有 ${left} 点经验升到 Lv.${level + 1}`, `${left} XP to level ${level + 1}`);
  const counts = [
    [t("完成的任务", "Tasks done"), number(stats.tasksDone)],
    [t("没做成的", "Tasks failed"), number(stats.failures)],
    [t("会话", "Sessions"), number(stats.sessions)],
    [t("一起做事", "Time at work"), duration(stats.activeMs)],
    [t("初次见面", "First met"), day(stats.firstSeenAt)],
  ];
  const [own, hosts] = [number(tokens.kin), number(tokens.hosts)];
  return html`<${Card} class="bond-level">
    <div class="row">
      <h2 class="grow">Lv.${level}</h2>
      <span class="soft">${t(`${number(xp)} 点经验`, `${number(xp)} XP`)} · ${toGo}</span>
    </div>
    <progress aria-label=${toGo} max=${nextLevelXp - levelXp} value=${xp - levelXp}></progress>
    <dl>
      ${counts.map(
        ([name, value]) =>
          html`<div>
            <dt>${name}</dt>
            <dd>${value}</dd>
          </div>`,
      )}
    </dl>
    <small
      >${t(
        `花过的心力：自己用了 ${own} token，接入的助手用了 ${hosts}。这些不算经验。`,
        `Effort: ${own} tokens of its own, and ${hosts} by connected agents. Tokens earn no XP.`,
      )}</small
    >
  <//>`;
}
