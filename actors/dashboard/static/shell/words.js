// Puts things in the home's language and zone, and by its clock, which may be a simulated one.

/** The latest `status`. The shell sets it before any view is drawn. */
export const home = { language: navigator.language.startsWith("zh") ? "zh" : "en", name: "Kin" };

export const t = (zh, en) => (home.language === "zh" ? zh : en);

/** From a table of `key: [zh, en]`. A key that it lacks is shown as it is. */
export const word = (table, key) => (Object.hasOwn(table, key) ? t(...table[key]) : key);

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

const ROLES = {
  owner: ["你", "You"],
  receipt: ["回执", "Receipt"],
  document: ["文档", "Document"],
  internal: ["内部事件", "Internal event"],
};

/** The role comes first, so that no speaker's name can pass for the owner's. */
export function who({ role, speaker }) {
  const name = role === "kin" ? home.name : word(ROLES, role);
  return speaker && speaker !== name ? `${name} (${speaker})` : name;
}
