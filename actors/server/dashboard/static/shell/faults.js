// What the page says when something fails, in place of the browser's own wording.

import { t, word } from "./words.js";

const REFUSALS = {
  401: ["口令变了。请重新运行 kin dashboard。", "The token has changed. Run `kin dashboard` again."],
  403: [
    "这个页面没有权限这样做。请重新运行 kin dashboard。",
    "This page may not do that. Run `kin dashboard` again.",
  ],
  413: ["内容太大了，Kin 没有收下。", "That is too large, so Kin did not take it."],
};

export const outOfReach = () =>
  t(
    "联系不上 Kin。请确认它还在运行，再试一次。",
    "Kin is out of reach. Check that it is running, and try again.",
  );

/** For an HTTP answer that gives no cause of its own. */
export const refusal = (status) =>
  word(
    REFUSALS,
    status,
    t(
      `没有收到 Kin 的正常回答（HTTP ${status}）。请再试一次；用了代理的话，请检查它。`,
      `Kin's answer did not come through (HTTP ${status}). Try again, and check any proxy.`,
    ),
  );

/** The page throws a plain `Error` for the owner to read. Any other kind is the browser's. */
export function causeOf(error) {
  if (error?.name === "Error") return error.message;
  console.warn(error);
  return broken();
}

export const broken = () =>
  t("页面出了问题，请刷新后再试。", "Something went wrong in this page. Reload it and try again.");
