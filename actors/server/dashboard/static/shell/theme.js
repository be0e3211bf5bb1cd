// Light or dark: the system's choice, until the owner makes one in this browser.

import { shared } from "./ui.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const preferred = () => (system.matches ? "dark" : "light");

/** A canvas follows this, since it cannot read the style sheet by itself. */
export const theme = shared();

function apply() {
  document.documentElement.dataset.theme = localStorage.theme ?? preferred();
  theme.set(document.documentElement.dataset.theme);
}

export function switchTheme() {
  const other = theme.get() === "dark" ? "light" : "dark";
  if (other === preferred()) localStorage.removeItem("theme");
  else localStorage.theme = other;
  apply();
}

export const colour = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();

system.addEventListener("change", apply);
apply();
