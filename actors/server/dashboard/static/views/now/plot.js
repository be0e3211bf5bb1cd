// The chart. Its marks are real buttons laid over the canvas, so a keyboard reaches them.

import { why } from "../../shell/place.js";
import { colour, theme } from "../../shell/theme.js";
import { html, useEffect, useLayoutEffect, useRef, useState, useWidth } from "../../shell/ui.js";
import { clock, day, home, number, when } from "../../shell/words.js";

const HEIGHT = 290;
const DAY_S = 86_400;
const seconds = (at) => Date.parse(at) / 1000;

/** An internal event has no words for the owner to read. */
export const spoken = ({ said }) => said !== null && said.role !== "internal";
const subjectOf = (event) => (spoken(event) ? event.said.source_id : event.moves[0].dimension);

export function Plot({ history, label }) {
  const frame = useRef();
  const [library, setLibrary] = useState();
  const width = useWidth(frame);
  const [chart, setChart] = useState();
  const shade = theme.use();

  useEffect(() => void import("../../vendor/uplot.js").then(setLibrary), []);

  useLayoutEffect(() => {
    if (!library || !width) return;
    const { default: uPlot } = library;
    const columns = history.series.flatMap((each) => [each.baselines, each.values]);
    const hooks = { ready: [(plot) => setChart({ plot, history })] };
    const settings = { ...options(uPlot, history), width, hooks };
    const plot = new uPlot(settings, [history.times.map(seconds), ...columns], frame.current);
    return () => plot.destroy();
  }, [library, width, shade, history]);

  return html`<div class="plot" aria-busy=${!chart}>
    <div ref=${frame}></div>
    ${chart && marks(chart, label)}
  </div>`;
}

function marks({ plot, history }, label) {
  const place = (value, scale) => `${plot.valToPos(value, scale, true) / devicePixelRatio}px`;
  const mark = (event, { dimension, before, after }) => {
    const line = history.series.findIndex((each) => each.dimension === dimension);
    const name = `${when(event.at)} · ${label(dimension)} ${number(before)} → ${number(after)}`;
    return html`<button
      key=${`${event.at} ${subjectOf(event)} ${dimension}`}
      class="mark line-${line}"
      style=${{ left: place(seconds(event.at), "x"), top: place(after, "y") }}
      aria-haspopup="dialog"
      aria-label=${name}
      title=${`${name}\n${spoken(event) ? event.said.text : event.reason}`}
      onClick=${() => why(subjectOf(event))}
    ></button>`;
  };
  return history.events.flatMap((event) => event.moves.map((move) => mark(event, move)));
}

function options(uPlot, { series }) {
  const axis = { stroke: colour("--soft"), font: "12px system-ui", ticks: { show: false } };
  const points = { show: false };
  const lines = series.flatMap((_, n) => {
    const stroke = colour(`--line-${n}`);
    return [
      { stroke: `${stroke}80`, width: 1, dash: [3, 5], points },
      { stroke, width: 2, points, pxAlign: 0 },
    ];
  });
  // The wash between a score and its baseline, on whichever side it lies.
  const bands = series.flatMap((_, n) => {
    const [baseline, score, fill] = [2 * n + 1, 2 * n + 2, `${colour(`--line-${n}`)}30`];
    return [
      { series: [score, baseline], fill },
      { series: [baseline, score], fill },
    ];
  });
  const tick = (at, step) => (step < DAY_S && clock(at) !== "00:00" ? clock(at) : day(at));
  return {
    height: HEIGHT,
    padding: [10, 14, 0, 0],
    tzDate: (at) => uPlot.tzDate(new Date(at * 1000), home.timezone),
    legend: { show: false },
    cursor: { show: false },
    scales: { y: { range: [0, 100] } },
    series: [{}, ...lines],
    bands,
    axes: [
      {
        ...axis,
        size: 28,
        space: 64,
        grid: { show: false },
        values: (_plot, ticks, _axis, _space, step) => ticks.map((at) => tick(at * 1000, step)),
      },
      {
        ...axis,
        size: 32,
        splits: [0, 25, 50, 75, 100],
        grid: { stroke: colour("--well"), width: 1 },
      },
    ],
  };
}
