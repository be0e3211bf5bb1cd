// The neighbourhood on a canvas. The list beside it does all that this does, by keyboard.

import { go } from "../../shell/place.js";
import { colour, theme } from "../../shell/theme.js";
import { html, narrow, useLayoutEffect, useRef, useState, useWidth } from "../../shell/ui.js";
import { t } from "../../shell/words.js";
import { LETTER_PX, wrapped } from "./labels.js";
import { LOOKS, relation, telling, title } from "./names.js";
import { places } from "./places.js";

// Finding this id, Cytoscape adds no style element, which the page's policy would refuse.
const STYLED = "__________cytoscape_stylesheet";

// It loads while the neighbourhood is read. If it cannot, the picture says so.
const library = import("../../vendor/cytoscape.js");
library.catch(() => {});

export function Picture({ nodes, edges, chosen, choose, reveal }) {
  const box = useRef();
  const [cy, setCy] = useState();
  const [fault, setFault] = useState();
  const width = useWidth(box);
  const shade = theme.use();
  const parts = elements(nodes, edges, chosen);
  const shape = parts.map(({ data }) => data.id).join();

  useLayoutEffect(() => {
    const opening = library
      .then(({ default: cytoscape }) => box.current && open(cytoscape, box.current, choose, reveal))
      .then((opened) => (setCy(opened), opened), setFault);
    return () => opening.then((opened) => opened?.destroy());
  }, []);
  useLayoutEffect(() => void cy?.style(styles()), [cy, shade]);
  useLayoutEffect(() => void cy?.json({ elements: parts }), [cy, JSON.stringify(parts)]);
  // Only another shape or width moves anything, so what the owner has dragged stays put.
  useLayoutEffect(() => {
    if (!cy) return;
    const placed = places(nodes, edges, box.current.clientWidth, box.current.clientHeight);
    cy.nodes().positions((node) => placed.get(node.id()));
  }, [cy, shape, width]);

  if (fault) return html`<p class="fault" role="alert">${fault.message}</p>`;
  return html`<div id=${STYLED} aria-busy=${!cy}>
    <div
      ref=${box}
      class="graph-picture"
      role="img"
      aria-label=${t("关系图，内容同下面的列表", "The graph, which the list below repeats")}
    ></div>
  </div>`;
}

function open(cytoscape, container, choose, reveal) {
  const cy = cytoscape({
    container,
    // The wheel and the finger go on scrolling the page.
    userZoomingEnabled: false,
    userPanningEnabled: false,
    boxSelectionEnabled: false,
    autounselectify: true,
  });
  cy.on("tap", "node, edge", ({ target }) => choose(target.id()));
  cy.on("onetap", "node, edge", reveal); // once it is known that no second tap follows
  cy.on("dbltap", "node", ({ target }) => go("graph", { node: target.id() }));
  return cy;
}

function elements(nodes, edges, chosen) {
  const classes = (id, ...others) =>
    [id === chosen && "chosen", ...others].filter(Boolean).join(" ");
  return [
    ...nodes.map((node, n) => {
      const { id, kind, told } = node;
      const label = told === null ? title(node) : `${telling(told)} · ${title(node)}`;
      return {
        data: { id, label, lines: wrapped(label) },
        classes: classes(id, kind, n === 0 && "centre", told === false && "untold"),
      };
    }),
    ...edges.map((edge) => ({
      data: { id: edge.id, source: edge.from_id, target: edge.to_id, label: relation(edge) },
      classes: classes(edge.id, edge.kind, [edge.from_id, edge.to_id].includes(chosen) && "named"),
    })),
  ];
}

function styles() {
  const lettering = {
    "font-family": colour("font-family"),
    "text-background-color": colour("--card"),
    "text-background-opacity": 0.9,
    "text-background-padding": 2,
  };
  const stroke = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
  const kinds = Object.entries(LOOKS).map(([kind, [shape, name]]) => [
    `node.${kind}`,
    { shape, "background-color": colour(name), "border-color": colour(name) },
  ]);
  return Object.entries({
    node: {
      ...lettering,
      width: 20,
      height: 20,
      label: "data(lines)",
      color: colour("--ink"),
      "font-size": LETTER_PX,
      "line-height": 1.15,
      "text-valign": "bottom",
      "text-margin-y": 6,
      "text-wrap": "wrap",
      "text-events": "yes",
    },
    ...Object.fromEntries(kinds),
    "node.centre": { width: 30, height: 30, "font-weight": 600 },
    "node.untold": { "background-color": colour("--card"), "border-width": 2 },
    "node.chosen": {
      "underlay-color": colour("--accent"),
      "underlay-opacity": 0.2,
      "underlay-padding": 7,
      "underlay-shape": "ellipse",
    },
    edge: {
      ...lettering,
      ...stroke("--soft"),
      width: 1.3,
      color: colour("--soft"),
      "font-size": 12,
      "curve-style": "bezier",
      "target-arrow-shape": "vee",
    },
    "edge.association": { "line-style": "dashed", "line-dash-pattern": [5, 5] },
    "edge.named": { label: narrow.get() ? "" : "data(label)" },
    "edge.chosen": { ...stroke("--accent"), width: 2.5, label: "data(label)" },
  }).map(([selector, style]) => ({ selector, style }));
}
