// Kin's face and first words, which come from the persona and are no part of the history.

import { html, useRef } from "../../shell/ui.js";
import { home } from "../../shell/words.js";

export const Portrait = ({ version }) =>
  html`<img class="portrait" src="/files/portrait?v=${version}" alt="" />`;

/** The daemon gives it only for an empty chat. It then stays until the owner leaves the view. */
export function useGreeting(history) {
  const greeting = useRef();
  greeting.current = history?.greeting || greeting.current;
  return history?.earlier ? "" : greeting.current;
}

export const Greeting = ({ text, portrait }) =>
  html`<li class="line kin greeting">
    ${portrait && html`<${Portrait} version=${portrait} />`}
    <small class="unseen">${home.name}</small>
    <p class="said bubble">${text}</p>
  </li>`;
