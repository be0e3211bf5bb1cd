// What the steps' forms are made of.

import { useAction } from "../../shell/parts.js";
import { html, shared, useLayoutEffect, useRef, useState } from "../../shell/ui.js";
import { t } from "../../shell/words.js";

/** What the guide's Next must do first, or null. The guide stays if it throws or gives false. */
export const unsaved = shared(null);

/** Has the guide's Next run `save` first, for as long as `changed` holds. */
export function useSaveOnNext(changed, save) {
  const latest = useRef();
  latest.current = save;
  useLayoutEffect(() => {
    if (!changed) return;
    unsaved.set(() => latest.current());
    return () => unsaved.set(null);
  }, [Boolean(changed)]);
}

// Each form's unsaved edits, so that they are still there when the owner comes back to it.
const drafts = new Map();

/**
 * What the form `name` shows: `stored`, under the owner's edits, or under `suggested` until there
 * are any. After `saved`, the edits stay in sight until `stored` catches up, so that the old
 * values do not flash by.
 */
export function useDraft(name, stored, suggested = {}) {
  const [{ edits, done }, set] = useState({ edits: drafts.get(name) ?? suggested });
  const forget = (draft) => (draft.done ? { edits: {} } : draft);
  useLayoutEffect(() => set(forget), [JSON.stringify(stored)]);
  function update(draft) {
    drafts.set(name, draft.done ? {} : draft.edits);
    set(draft);
  }
  return {
    values: { ...stored, ...edits },
    edits,
    changed: !done && Object.entries(edits).some(([key, value]) => value !== stored[key]),
    edit: (fields) => update({ edits: { ...edits, ...fields } }),
    saved: (fields) => update({ edits: { ...edits, ...fields }, done: true }),
    discard: () => update({ edits: {} }),
  };
}

/** A form that `save` stores: by the guide's Next, or in Settings by a button of its own. */
export function StepForm({ guiding, changed, save, label = t("保存", "Save"), children }) {
  const { run, busy, fault } = useAction();
  const [saved, setSaved] = useState(false);
  useSaveOnNext(guiding && changed, save);
  function submit(event) {
    event.preventDefault();
    if (!guiding && changed && !busy) run(() => save().then(() => setSaved(true)));
  }
  const ending = html`<div class="row">
    <button class="button primary" disabled=${busy || !changed}>${label}</button>
    ${changed && !busy && html`<small>${t("还没保存", "Not saved yet")}</small>`}
    ${saved && !changed && html`<small role="status">${t("已保存", "Saved")}</small>`} ${fault}
  </div>`;
  return html`<form class="stack" onSubmit=${submit}>
    ${guiding && html`<button hidden name="next"></button>`}${children}${!guiding && ending}
  </form>`;
}

/** A control with its label above it, and a hint below. */
export const Field = ({ label, hint, children }) =>
  html`<div class="field">
    <label><span>${label}</span>${children}</label>
    ${hint && html`<small>${hint}</small>`}
  </div>`;

/** One of a few, each a button. `choices` are [key, name]. */
export function Choices({ label, choices, chosen, choose, class: name = "" }) {
  const choice = ([key, text]) =>
    html`<button type="button" aria-pressed=${key === chosen} onClick=${() => choose(key)}>
      ${text}
    </button>`;
  return html`<div class="choices ${name}" role="group" aria-label=${label}>
    ${choices.map(choice)}
  </div>`;
}
