// Shared moments, a page at a time.

import { useCall } from "../../shell/api.js";
import { Turner } from "../../shell/paging.js";
import { Card, Empty, Loaded, Why } from "../../shell/parts.js";
import { useKept } from "../../shell/place.js";
import { html } from "../../shell/ui.js";
import { day, number, t } from "../../shell/words.js";

const PAGE = 8;

export function Moments() {
  const [trail, setTrail] = useKept("moments", []); // where each page after the first began
  const page = useCall("bond.moments", { limit: PAGE, before: trail.at(-1) ?? null });
  const { total, next } = page.data ?? {};
  const turn = (to) => () => page.loading || setTrail(to);
  const aside =
    total > 0 && html`<small>${t(`共 ${number(total)} 个`, `${number(total)} in all`)}</small>`;
  return html`<${Card}
    class="bond-moments"
    title=${t("共同的时刻", "Shared moments")}
    aside=${aside}
  >
    <${Loaded} from=${page}>${list}<//>
    <${Turner}
      newer=${trail.length > 0 && turn(trail.slice(0, -1))}
      older=${next && turn([...trail, next])}
    />
  <//>`;
}

function list({ moments }) {
  if (moments.length === 0) {
    return html`<${Empty}
      >${t(
        "去聊几句，或者一起完成一个任务，第一个时刻就会记在这里。",
        "Have a chat or finish a task together, and your first moment will be kept here.",
      )}<//
    >`;
  }
  const row = ({ id, at, text, task_id, source_id }) => {
    const subject = task_id ?? source_id;
    const words = html`<span class="said">${text}</span>`;
    return html`<li key=${id}>
      <time>${day(at)}</time>${subject ? html`<${Why} subject=${subject}>${words}<//>` : words}
    </li>`;
  };
  return html`<ol>
    ${moments.map(row)}
  </ol>`;
}
