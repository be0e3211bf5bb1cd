// Lays a neighbourhood out in rings. The same one always lands in the same places.

const MARGIN = { x: 62, y: 52 };
const LABEL = { x: 124, y: 68 }; // the room that a node takes with its name
const GRID = 12;
const INNER = 0.52;

/** Each node's position in a box, by its id. The nodes come nearest first. */
export function places(nodes, edges, width, height) {
  const linked = (a, b) =>
    edges.some(({ from_id, to_id }) => [from_id, to_id].every((end) => end === a || end === b));
  const [centre, ...rest] = nodes.map(({ id }) => id);
  const inner = rest.filter((id) => linked(id, centre));

  // A branch is a neighbour of the centre, or a stray, with what hangs from it.
  const branches = new Map(inner.map((id) => [id, []]));
  for (const id of rest.filter((each) => !branches.has(each))) {
    const parent = [...branches.keys()].find((each) => linked(each, id));
    if (parent) branches.get(parent).push(id);
    else branches.set(id, []);
  }

  const size = (leaves) => Math.max(leaves.length, 1);
  const slots = [...branches.values()].reduce((sum, leaves) => sum + size(leaves), 0);
  const at = (slot, radius) => {
    // A fan stays narrow, however few the branches.
    const angle = (2 * Math.PI * slot) / Math.max(slots, 5) - 0.7 * Math.PI;
    return {
      x: width / 2 + radius * (width / 2 - MARGIN.x) * Math.cos(angle),
      y: height / 2 - 8 + radius * (height / 2 - MARGIN.y) * Math.sin(angle),
    };
  };

  const placed = new Map([[centre, at(0, 0)]]);
  let slot = 0;
  for (const [id, leaves] of branches) {
    placed.set(id, at(slot + (size(leaves) - 1) / 2, leaves.length ? INNER : 1));
    leaves.forEach((leaf, n) => placed.set(leaf, at(slot + n, 1)));
    slot += size(leaves);
  }
  return uncrowded(placed, width, height);
}

/** Moves a node whose label would cover another to the nearest place that is free. */
function uncrowded(placed, width, height) {
  const stops = (from, to) =>
    Array.from({ length: (to - from) / GRID + 1 }, (_, n) => from + n * GRID);
  const apart = (a, b) => Math.abs(a.x - b.x) >= LABEL.x || Math.abs(a.y - b.y) >= LABEL.y;
  let free = stops(MARGIN.x, width - MARGIN.x).flatMap((x) =>
    stops(MARGIN.y / 2, height - MARGIN.y).map((y) => ({ x, y })),
  );
  const settled = new Map();
  for (const [id, wanted] of placed) {
    const away = ({ x, y }) => Math.hypot(x - wanted.x, y - wanted.y);
    const fits = [...settled.values()].every((other) => apart(other, wanted));
    const spot = fits || !free.length ? wanted : free.reduce((a, b) => (away(b) < away(a) ? b : a));
    settled.set(id, spot);
    free = free.filter((each) => apart(each, spot));
  }
  return settled;
}
