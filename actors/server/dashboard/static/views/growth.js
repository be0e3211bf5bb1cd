// What Kin takes itself to be, on what evidence, and what has changed for it.

import { useCall } from "../shell/api.js";
import { Turner } from "../shell/paging.js";
import { Card, Empty, Loaded, Why } from "../shell/parts.js";
import { useKept } from "../shell/place.js";
import { html } from "../shell/ui.js";
import { home, t, when } from "../shell/words.js";
import { Change } from "./growth/change.js";
import { Trait } from "./growth/trait.js";

const PAGE = 20;

export default function Growth() {
  const [offset, setOffset] = useKept("offset", 0);
  const growth = useCall("growth.read", { limit: PAGE, offset, standing_first: true });
  const state = useCall("state");
  const turn = (by) => () => {
    setOffset(offset + by * PAGE);
    scrollTo(0, 0);
  };
  const page = (read, { dimensions }) =>
    html`<${Page} ...${read} dimensions=${dimensions} first=${!offset} />
      <${Turner}
        newer=${offset > 0 && turn(-1)}
        older=${Math.max(read.totals.traits, read.totals.changes) > offset + PAGE && turn(1)}
      />`;
  return html`<p class="soft">
      ${t(
        `${home.name} 只会慢慢地变：一天之内，一种感受平时的水平最多动 2 分，消退的快慢最多动 10%。每项改变都要有三次独立的互动和一个应验的预测。任何设置都放宽不了这些限制。`,
        `${home.name} changes slowly: in a day, a feeling's usual level moves by 2 points at most, and its fading by 10%. Each change takes three separate interactions and a prediction that came true. No setting loosens these limits.`,
      )}
    </p>
    <${Loaded} from=${growth}>
      ${(read) => html`<${Loaded} from=${state}>${(now) => page(read, now)}<//>`}
    <//>`;
}

function Page({ traits, changes, reviews, totals, dimensions, first }) {
  const trait = (each) => html`<${Trait} key=${each.id} trait=${each} />`;
  const change = (each) =>
    html`<${Change} key=${each.id} change=${each} label=${dimensions[each.dimension].label} />`;
  const among = (entries, ...states) => entries.filter(({ state }) => states.includes(state));
  // Only a page that holds them all can say that there are none.
  const whole = (total) => first && total <= PAGE;
  const noTraits = t(
    `还没有特质。多聊几天；接上模型之后，${home.name} 会在每天的回顾里琢磨自己是什么样的。`,
    `No traits yet. Keep talking: with a model set up, ${home.name} thinks about what it is like in a daily review.`,
  );
  const noChanges = t(
    "现在没有改变在生效。等一个特质的预测应验了，再来看看。",
    "No change is in force. Look again once a trait's prediction has come true.",
  );
  return html`<div class="columns">
      <div class="stack">
        <${Shelf}
          title=${t("特质与猜想", "Traits and guesses")}
          empty=${whole(totals.traits) && noTraits}
        >
          ${[...among(traits, "established"), ...among(traits, "hypothesis")].map(trait)}
        <//>
        <${Shelf} title=${t("撤销过的特质", "Revoked traits")}>
          ${among(traits, "revoked").map(trait)}
        <//>
      </div>
      <div class="stack">
        <${Shelf} title=${t("改变", "Changes")} empty=${whole(totals.changes) && noChanges}>
          ${among(changes, "applied", "proposed").map(change)}
        <//>
        <${Shelf} title=${t("没通过和撤回的改变", "Refused and reverted changes")}>
          ${among(changes, "refused", "reverted").map(change)}
        <//>
      </div>
    </div>
    ${first && reviews.length > 0 && html`<${LastReview} ...${reviews[0]} />`}`;
}

/** With nothing on it, it is drawn only if it has something to say. */
function Shelf({ title, empty, children }) {
  if (!children.length) return empty && html`<${Card} title=${title}><${Empty}>${empty}<//><//>`;
  return html`<${Card} title=${title}>
    <ul class="list">
      ${children}
    </ul>
  <//>`;
}

function LastReview({ id, at, refused_text: refused }) {
  return html`<small>
      <${Why} subject=${id} class="link">${t("上次回顾：", "Last review: ")}${when(at)}<//>
    </small>
    ${
      refused.length > 0 &&
      html`<details class="fold">
        <summary>${t("那次没有采纳的", "What it turned down")} · ${refused.length}</summary>
        ${refused.map((text) => html`<p class="said soft">${text}</p>`)}
      </details>`
    }`;
}
