// Lays a neighbourhood out in rings. The same one always lands in the same places.

const MARGIN = { x: 62, y: 40 };
const LABEL = { x: 120, y: 52 }; // the room that a node takes with its name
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
  return uncrowded(placed, height);
}

/** Moves each node up or down to the nearest place where its label covers no other. */
function uncrowded(placed, height) {
  const settled = new Map();
  const heights = Array.from({ length: height - 2 * MARGIN.y }, (_, n) => n + MARGIN.y / 2);
  for (const [id, { x, y }] of placed) {
    const column = [...settled.values()].filter((other) => Math.abs(other.x - x) < LABEL.x);
    const [free = y] = heights
      .filter((each) => column.every((other) => Math.abs(other.y - each) >= LABEL.y))
      .sort((a, b) => Math.abs(a - y) - Math.abs(b - y));
    settled.set(id, { x, y: free });
  }
  return settled;
}
