// What the owner chooses for a line, each as a table of `key: [zh, en]`.

import { html } from "../../shell/ui.js";
import { t } from "../../shell/words.js";

export const KINDS = {
  fact: ["关于我的事", "A fact about me"],
  instruction: ["一个要求", "An instruction"],
};
// These are the headings that `profile.read` gives, which leaves out the empty ones.
export const SUBJECTS = {
  identity: ["你是谁", "Who you are"],
  people: ["身边的人", "People and pets"],
  health: ["健康", "Health"],
  work: ["工作和学业", "Work and study"],
  home: ["住处", "Home"],
  tastes: ["喜好", "Likes and dislikes"],
  habits: ["习惯", "Habits"],
  other: ["其他", "Other"],
};
export const IMPORTANCE = {
  1: ["小事", "Minor"],
  2: ["一般", "Ordinary"],
  3: ["很重要", "Important"],
};

export const named = (table) => Object.entries(table).map(([key, names]) => [key, t(...names)]);

export function Select({ table, chosen, choose, label }) {
  return html`<select
    aria-label=${label}
    value=${chosen}
    onChange=${(event) => choose(event.target.value)}
  >
    ${named(table).map(([key, name]) => html`<option value=${key}>${name}</option>`)}
  </select>`;
}
