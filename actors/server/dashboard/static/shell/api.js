// The socket's methods over HTTP, and the loop that keeps what is shown current.

import { outOfReach, refusal } from "./faults.js";
import { ownerHeader } from "./owner.js";
import { shared, useLayoutEffect, useRef, useState } from "./ui.js";
import { t } from "./words.js";

const WAIT_S = 25;
const CALM_MS = 400; // an import commits many times a second
const RETRY_MS = 2000;
export const NOT_FOUND = -32001;

/** "up", "down", or "refused" once the token has changed. */
export const link = shared("up");
const change = shared({ mark: null });

export async function call(method, params = {}) {
  const { result } = await request("/api", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  return result;
}

/** Fetches JSON from Kin. Whatever goes wrong is thrown in the page's language, with its `code`. */
export async function request(path, { headers, ...options } = {}) {
  let response, text;
  try {
    response = await fetch(path, { ...options, headers: { ...headers, ...ownerHeader() } });
    text = await response.text();
  } catch {
    link.set("down");
    throw new Error(outOfReach());
  }
  if (response.status === 401) link.set("refused");
  const answer = parsed(text);
  if (response.ok && answer && !answer.error) return answer;
  const { message, code, data } = answer?.error ?? {};
  // A refusal that has no Chinese comes from the HTTP server or a proxy, and its status says enough.
  const said = t(data?.zh ?? (response.ok ? message : null), message);
  throw Object.assign(new Error(said ?? refusal(response.status)), { code });
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** An id for a write, so that sending it again changes nothing. */
export function newId() {
  return `page-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
}

/**
 * The result of a call, read again whenever Kin writes anything. With null params it reads nothing.
 * The last result stays until the next arrives, so that nothing flickers.
 */
export function useCall(method, params = {}) {
  const asked = JSON.stringify([method, params]);
  const [answer, setAnswer] = useState({});
  const wanted = useRef({ busy: false }).current;
  const latest = change.use();

  useLayoutEffect(() => {
    Object.assign(wanted, { method, params, asked, stale: params !== null });
    if (!wanted.busy) catchUp(wanted, setAnswer);
  }, [asked, latest]);

  return params === null ? {} : { ...answer, loading: answer.asked !== asked };
}

// One call at a time, so that a slow one neither piles up nor overtakes a later one.
async function catchUp(wanted, setAnswer) {
  wanted.busy = true;
  while (wanted.stale) {
    const { method, params, asked } = wanted;
    wanted.stale = false;
    try {
      setAnswer({ asked, data: await call(method, params) });
    } catch (error) {
      // The shell says when Kin is out of reach, and what was last seen stays.
      if (link.get() === "up") setAnswer({ asked, error: error.message, code: error.code });
    }
  }
  wanted.busy = false;
}

/** Learns where the store stands, and from then on follows its changes. */
export async function follow() {
  await hearOfChange();
  (async () => {
    for (;;) {
      await pause(link.get() === "up" ? CALM_MS : RETRY_MS);
      await visible();
      await hearOfChange();
    }
  })();
}

async function hearOfChange() {
  const since = link.get() === "up" ? change.get().mark : null;
  const latest = await call("changes.wait", { since, wait_s: WAIT_S }).catch(() => null);
  if (latest && latest.mark !== since) {
    link.set("up");
    change.set(latest);
  }
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// A browser has six connections to a host, so hidden tabs must not each hold one.
async function visible() {
  if (!document.hidden) return;
  await new Promise((shown) =>
    document.addEventListener("visibilitychange", shown, { once: true }),
  );
}
