// Where the owner is: `#/view?key=value`. The browser's history keeps it, so it holds ids, not words.
//
// Each step in that history is a visit. What the owner had open there, and how far down they were,
// stays in memory under the visit's id, so that Back finds it as it was. A dialog adds a second
// entry to the same visit, which Back uses up.

import { shared, useLayoutEffect, useState } from "./ui.js";

const visits = new Map();
const dialogs = []; // the way to shut each open one, the topmost last
let entry; // the history's state, as last seen

function readPlace() {
  const [view, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { view: view || "now", params: Object.fromEntries(new URLSearchParams(query)) };
}

function readVisit() {
  if (!history.state?.id) history.replaceState({ id: Math.random(), dialog: false }, "");
  entry = history.state;
  if (!visits.has(entry.id)) visits.set(entry.id, { id: entry.id, kept: new Map() });
  return visits.get(entry.id);
}

export const place = shared(readPlace());
export const visit = shared(readVisit());

history.scrollRestoration = "manual"; // the browser would try before the view has loaded
addEventListener("popstate", () => {
  const { id, dialog } = history.state ?? {};
  // A link to the present address changes neither.
  if (id !== entry.id || dialog === entry.dialog) return arrive();
  entry = history.state;
  // With no dialog to shut, the visit's other entry would look like a press that did nothing.
  if (!dialogs.length) return history.go(dialog ? 1 : -1);
  dialogs.at(-1)();
  if (dialogs.length > 1) addDialogEntry();
});

function arrive() {
  visit.get().scrolled = scrollY;
  const reached = readVisit();
  place.set(readPlace());
  visit.set(reached);
  function scrollOnceLoaded() {
    if (visit.get() !== reached) return;
    if (document.querySelector('main [aria-busy="true"]')) requestAnimationFrame(scrollOnceLoaded);
    else scrollTo(0, reached.scrolled);
  }
  if ("scrolled" in reached) requestAnimationFrame(scrollOnceLoaded);
}

function addDialogEntry() {
  if (entry.dialog) return;
  history.replaceState(entry, ""); // a redirect may have wiped it
  entry = { ...entry, dialog: true };
  history.pushState(entry, "");
}

/** While the component is drawn, Back calls `shut` and stays in the view. */
export function useBack(shut) {
  useLayoutEffect(() => {
    addDialogEntry();
    dialogs.push(shut);
    return () => void dialogs.splice(dialogs.indexOf(shut), 1);
  }, []);
}

/** As `useState`, but Back brings the value back. `name` is unique within the view. */
export function useKept(name, first) {
  const { kept } = visit.use();
  const [, redraw] = useState();
  const current = () => visit.get().kept;
  // A part that goes while the owner stays starts afresh next time.
  useLayoutEffect(() => () => void (kept === current() && kept.delete(name)), [kept, name]);
  if (!kept.has(name)) kept.set(name, first);
  return [kept.get(name), (value) => redraw({ kept: current().set(name, value) })];
}

/** For after a forget, since what was kept may hold the very words. */
export const dropKept = () => visits.forEach(({ kept }) => kept.clear());

export function address(view, params = {}) {
  const query = String(new URLSearchParams(params));
  return `#/${view}${query && "?"}${query}`;
}

export function go(view, params) {
  location.hash = address(view, params);
}

/** The subject whose evidence is open, or null. */
export const questioned = shared(null);
export const why = (subject) => questioned.set(subject);
