// The figure, which lives over every view.

import { call, useCall } from "../shell/api.js";
import { useAction } from "../shell/parts.js";
import { place } from "../shell/place.js";
import { html, narrow, useEffect, useLayoutEffect, useRef, useState } from "../shell/ui.js";
import { home, t, word } from "../shell/words.js";
import { Drawing } from "./drawing.js";
import { useDrag, useWander } from "./moving.js";
import { fromSettings, isRailed, toSettings, UNDER_THE_RAIL, useInTheWay } from "./standing.js";
import { useCurrent, useStir, useStretch } from "./timing.js";

const STATES = {
  idle: ["闲着", "at ease"],
  working: ["在干活", "working"],
  celebrate: ["在庆祝", "celebrating"],
  error: ["出错了", "startled"],
  disappointed: ["有点失落", "disappointed"],
  joy: ["很开心", "delighted"],
  eat: ["在吃东西", "eating"],
  play: ["在玩", "playing"],
  drag: ["被拎起来了", "being carried"],
  walk: ["在散步", "strolling"],
  sleep: ["睡着了", "asleep"],
  wake: ["在伸懒腰", "stretching"],
  welcome: ["在欢迎你", "greeting you"],
  think: ["在想", "thinking"],
  wait: ["在等你", "waiting for you"],
};

export default function Figure() {
  const { data: told } = useCall("bond.figure");
  const { data: appearance } = useCall("figure.settings");
  if (!told || told.hidden || !appearance?.settings.shown) return null;
  return html`<${Creature} told=${told} ...${appearance} />`;
}

function Creature({ told, settings, skin, look }) {
  const [figure, spot] = [useRef(), useRef()];
  const { run, fault } = useAction();
  const { mood, words, hearts, touch } = useMood(told);
  const { open, toggle, close, watchers } = useAttention(figure);
  const onPhone = narrow.use();
  const inChat = place.use().view === "chat"; // where it keeps off the newest messages too
  const inTheWay = useInTheWay(spot);

  const saved = `${settings.across} ${settings.up}`;
  const [dropped, setDropped] = useState(null); // until the settings say the same
  useLayoutEffect(() => setDropped(null), [saved]);
  function drop(where) {
    close();
    if (inChat) return;
    const kept = toSettings(where);
    setDropped(kept);
    run(() => call("figure.change", kept));
  }
  const [held, handlers] = useDrag(figure, { drop, tap: toggle });

  const rest = inChat ? UNDER_THE_RAIL : (dropped ?? fromSettings(settings));
  const perched = !held && (inTheWay || (inChat && onPhone));
  const stretching = useStretch(mood);
  const roams = settings.wander && !inChat && !perched && !held && rest.up === 0;
  const free = roams && mood === "idle" && !open && !stretching;
  const { walk, across = rest.across } = useWander(figure, free, roams && saved, rest.across);
  const at = held ?? { across, up: rest.up };
  const state = (held && "drag") || (stretching && "wake") || (walk && "walk") || mood;
  const stir = useStir();

  const style = {
    "--chosen": `${settings.size}px`,
    "--across": String(at.across / 100),
    "--up": String(at.up / 100),
    "--way": String(walk?.way ?? 1),
    "--stroll": `${walk?.ms ?? 0}ms`,
  };
  const offer = (action, label) =>
    html`<button class="button small" onClick=${() => run(() => touch(action))}>${label}</button>`;
  const stance = perched ? "perched high" : at.up > 50 ? "high" : isRailed(rest) ? "railed" : "";
  return html`<div class="figure-stage" style=${style}>
    <div ref=${spot} class="figure-spot"></div>
  </div>
  <aside class="figure-stage" style=${style} aria-label=${t("小伙伴", "The figure")}>
    <div ref=${figure} class="figure ${stance}" ...${watchers}>
      <button
        class="figure-body"
        aria-label=${`${home.name} · ${word(STATES, state)}`}
        aria-expanded=${open}
        ...${handlers}
      >
        <${Drawing} key=${state} stir=${stir} skin=${skin} state=${state} look=${look} />
      </button>
      ${hearts && html`<${Hearts} key=${hearts} />`}
      <div class="figure-talk" hidden=${Boolean(held)}>
        ${
          open &&
          html`<div class="figure-card">
            <small class="said"
              >${told.moment ?? t("还没有共同的时刻", "No shared moment yet")}</small
            >
            <div class="row">
              ${offer("feed", t("喂食", "Feed"))}${offer("play", t("玩耍", "Play"))}
            </div>
            ${fault}
          </div>`
        }
        <div aria-live="polite">${words && html`<p class="figure-bubble said">${words}</p>`}</div>
      </div>
    </div>
  </aside>`;
}

const Hearts = () =>
  html`<span class="figure-hearts" aria-hidden="true">
    ${[-2, -1, 0, 1, 2].map((n) => html`<i style=${{ "--n": String(n) }}>♥</i>`)}
  </span>`;

/** The daemon's state and words. A touch's own answer shows until the next reading arrives. */
function useMood(told) {
  const [touched, setTouched] = useState({ count: 0 });
  const latest = useRef();
  latest.current = told;
  const { state, until, then, now, bubble, moment } = touched.over === told ? touched.answer : told;
  const pose = useCurrent([{ state, until }, ...then], now, [touched.count, moment]);
  const finished = useCurrent(bubble ? [bubble] : [], now);
  const { answer, count } = touched;
  const joy = answer?.then.find((each) => each.state === "joy") ?? answer;
  const line = useCurrent(
    joy?.until ? [{ text: answer.line, until: joy.until }] : [],
    answer?.now,
    count,
  );

  async function touch(action) {
    const answer = await call("bond.touch", { action });
    setTouched((last) => ({ answer, over: latest.current, count: last.count + 1 }));
  }
  return { mood: pose.state, words: (line ?? finished)?.text, hearts: line ? count : null, touch };
}

/** The card opens under a mouse, on keyboard focus and on a tap. Escape or a tap elsewhere shuts it. */
function useAttention(figure) {
  const [hovered, setHovered] = useState(false);
  const [chosen, setChosen] = useState(false);
  const outside = (node) => !figure.current.contains(node);
  function close() {
    setHovered(false);
    setChosen(false);
  }
  useEffect(() => {
    const elsewhere = (event) => outside(event.target) && close();
    addEventListener("pointerdown", elsewhere);
    return () => removeEventListener("pointerdown", elsewhere);
  }, []);
  const watchers = {
    onPointerEnter: (event) => setHovered(event.pointerType === "mouse"),
    onPointerLeave: () => setHovered(false),
    onfocusin: (event) => event.target.matches(":focus-visible") && setChosen(true),
    onfocusout: (event) => event.relatedTarget && outside(event.relatedTarget) && close(),
    onKeyDown(event) {
      if (event.key !== "Escape") return;
      figure.current.querySelector("button").focus();
      close();
    },
  };
  return { open: hovered || chosen, toggle: () => setChosen(!chosen && !hovered), close, watchers };
}
