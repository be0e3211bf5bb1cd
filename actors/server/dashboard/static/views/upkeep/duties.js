// What each actor and model role does, in the owner's words, which come with `status`.

import { home } from "../../shell/words.js";

export const duty = (name) => home.labels[name] ?? name;
