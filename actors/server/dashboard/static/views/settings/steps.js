// The steps, in order. Each is a page of the first visit's guide, and a section of Settings.
//
// `names` and `lead` are [zh, en], and are drawn above `Step`. `Step` is given `guiding`, which is
// true in the guide, and `settings`, the answer to `settings.read`. A step with a form draws it
// with `StepForm` (form.js), so that the guide's Next saves it. `later` keeps it out of the guide.

import { Locale } from "./locale.js";
import { Phone } from "./phone.js";

export const STEPS = [
  {
    key: "locale",
    names: ["语言和时区", "Language and time zone"],
    lead: [
      "知道你那里几点，才不会半夜打扰你。",
      "Kin goes by your clock, so that it never writes to you at night.",
    ],
    Step: Locale,
  },
  {
    key: "phone",
    names: ["连上手机", "Your phone"],
    lead: [
      "选一个你常用的聊天软件，就能随时聊，也能收到问候和提醒。",
      "Pick a chat app that you use, to talk from anywhere and get check-ins and reminders.",
    ],
    Step: Phone,
  },
];
