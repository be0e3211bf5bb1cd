// What Kin is about: of its own accord, and at the owner's request.

import { html } from "../shell/ui.js";
import { Reminders, Tasks } from "./doings/errands.js";
import { Explorations } from "./doings/explorations.js";
import { Plans } from "./doings/plans.js";
import { Works } from "./doings/works.js";

export default function Doings() {
  return html`<div class="columns">
    <div class="stack"><${Plans} /><${Explorations} /></div>
    <div class="stack"><${Tasks} /><${Reminders} /><${Works} /></div>
  </div>`;
}
