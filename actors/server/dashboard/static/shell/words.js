// Puts things in the home's language and zone, and by its clock, which may be a simulated one.

/** The latest `status`. The shell sets it before any view is drawn. */
export const home = { language: navigator.language.startsWith("zh") ? "zh" : "en", name: "Kin" };

export const t = (zh, en) => (home.language === "zh" ? zh : en);

/** From a table of `key: [zh, en]`. */
export const word = (table, key, otherwise = key) =>
  Object.hasOwn(table, key) ? t(...table[key]) : otherwise;

export const locale = () => t("zh-CN", "en-GB");
export const number = (value) => Math.round(value).toLocaleString(locale());

const formats = new Map();

function format(at, options) {
  const key = JSON.stringify([locale(), home.timezone, options]);
  if (!formats.has(key)) {
    formats.set(key, new Intl.DateTimeFormat(locale(), { timeZone: home.timezone, ...options }));
  }
  return formats.get(key).format(new Date(at));
}

export const clock = (at) => format(at, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

export function day(at) {
  const same = (options) => format(at, options) === format(home.now, options);
  if (same({ dateStyle: "short" })) return t("今天", "Today");
  const year = same({ year: "numeric" }) ? undefined : "numeric";
  return format(at, { year, month: "short", day: "numeric" });
}

export const when = (at) => `${day(at)} ${clock(at)}`;

export const nextTry = (at) =>
  Date.parse(at) > Date.parse(home.now)
    ? t(`下次尝试：${when(at)}`, `Next try: ${when(at)}`)
    : t("正在重试…", "Trying again…");

export const days = (first, last) => [...new Set([day(first), day(last)])].join(" – ");

export function duration(ms) {
  const [hours, minutes] = [Math.floor(ms / 3_600_000), Math.floor(ms / 60_000) % 60];
  const long = hours > 0 && t(`${number(hours)} 小时`, `${number(hours)} h`);
  const short = (minutes > 0 || !long) && t(`${minutes} 分钟`, `${minutes} min`);
  return [long, short].filter(Boolean).join(" ");
}

const CHANNELS = {
  host: ["接入的应用", "Connected app"],
  local: ["本机", "This computer"],
  webhook: ["Webhook", "Webhook"],
};

export const channelName = (channel) =>
  Object.hasOwn(home.platforms, channel) ? home.platforms[channel] : word(CHANNELS, channel);

const ROLES = {
  owner: ["你", "You"],
  receipt: ["回执", "Receipt"],
  document: ["文档", "Document"],
  internal: ["内部事件", "Internal event"],
};

const IN_STORY = { owner_in_story: "owner", kin_in_story: "kin" };

/** Someone in an imported chat goes by their own name, quoted if it could pass for the owner's. */
export function who({ role, speaker }) {
  if (role in IN_STORY) return who({ role: IN_STORY[role] }) + t("（虚构故事）", " (fiction)");
  if (role === "kin" && speaker) {
    const isLabel = (label) => label.toLowerCase() === speaker.trim().toLowerCase();
    return Object.values(ROLES).flat().some(isLabel) ? `“${speaker}”` : speaker;
  }
  const name = role === "kin" ? home.name : word(ROLES, role);
  return speaker && speaker !== name ? `${name} (${speaker})` : name;
}

const OCCASIONS = {
  chat_command: ["你发了一条命令", "You sent a command"],
  concern_due: ["一件心事到了时候", "Something on its mind fell due"],
  drive_crossed: ["一股劲头攒够了", "An urge grew strong enough"],
  experience: ["经历了一件事", "Something happened"],
  finding_to_tell: ["有个发现想告诉你", "It had a finding to tell you"],
  free_to_explore: ["有空去探索了", "It became free to explore"],
  free_to_write: ["可以找你说话了", "It became free to write"],
  memory_file_edited: ["记忆文件被改动了", "A memory file was edited"],
  message_sent: ["发出了一条消息", "It sent a message"],
  plan_step_due: ["计划里的一步到了时候", "A step of a plan fell due"],
  quiet_look: ["安静时自己想了想", "It thought things over in a quiet spell"],
};

// A work is delivered to a terminal as its path, which is of no use in a browser.
const WORK_FOLDER = /^📎 .*\/works\/\w+\//;

/** A source's text. An internal event's is often a code. */
export function wording({ role, text }) {
  if (role === "internal") return word(OCCASIONS, text);
  return role === "kin" ? text.replace(WORK_FOLDER, "📎 ") : text;
}
