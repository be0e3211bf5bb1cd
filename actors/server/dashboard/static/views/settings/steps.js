// The steps, in order. Each is a page of the first visit's guide, and a section of Settings.
//
// `names` and `lead` are [zh, en], and are drawn above `Step`. `Step` is given `guiding`, which is
// true in the guide, and `settings`, the answer to `settings.read`. A step with a form draws it
// with `StepForm` (form.js), so that the guide's Next saves it. `later` keeps it out of the guide.

import { Backups } from "./backups.js";
import { Budget } from "./budget.js";
import { History } from "./history.js";
import { Locale } from "./locale.js";
import { Model } from "./model.js";
import { Persona } from "./persona.js";
import { Phone } from "./phone.js";
import { Search } from "./search.js";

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
    key: "model",
    names: ["模型", "Model"],
    lead: [
      "有了模型才能聊天。选一家，填上密钥；试过能用才会保存。",
      "Kin needs a model to talk. Pick a provider and paste its key. It is saved only once it works.",
    ],
    Step: Model,
  },
  {
    key: "persona",
    names: ["陪你的是谁", "Who Kin is"],
    lead: [
      "起个名字，写几句性格，或者直接用一张角色卡。",
      "Give it a name and a character in your own words, or bring a character card.",
    ],
    Step: Persona,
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
  {
    key: "history",
    names: ["带上从前的聊天", "Your past chats"],
    lead: [
      "导入以前的聊天记录，聊起往事时就能想起来。",
      "Import chats from elsewhere, and they can be recalled when the past comes up.",
    ],
    Step: History,
  },
  {
    key: "search",
    names: ["上网搜索", "Searching the web"],
    lead: [
      "搜索词由模型来写，会发给 DuckDuckGo 等搜索引擎。你允许之前，Kin 不会搜。",
      "The model writes the queries, and they go to search engines such as DuckDuckGo. Kin does not search until you allow it.",
    ],
    Step: Search,
    later: true,
  },
  {
    key: "budget",
    names: ["每日预算", "Daily budget"],
    lead: [
      "用完之后，回复照常，其余的思考和整理等到第二天。",
      "Once it is spent, replies go on, and all other thinking waits for the next day.",
    ],
    Step: Budget,
    later: true,
  },
  {
    key: "backups",
    names: ["备份", "Backups"],
    lead: [
      "备份放在 Kin 的 backups 文件夹里。硬盘坏了它们也会一起丢，记得偶尔拷一份到别处。",
      "They go in Kin's backups folder, on the same disk, so copy one elsewhere now and then.",
    ],
    Step: Backups,
    later: true,
  },
];
