// What the owner is looking for. It holds words, so it lives here and never in the address.

import { shared } from "../../shell/ui.js";

export const looking = shared({
  query: "",
  deep: false,
  shelf: "messages",
  forgets: 0,
  done: null,
});

export const look = (changes) => looking.set({ ...looking.get(), ...changes });
