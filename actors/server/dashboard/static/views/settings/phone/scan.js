// A login by QR code, which the daemon follows for as long as the page keeps asking.

import { call } from "../../../shell/api.js";
import { html, useEffect, useState } from "../../../shell/ui.js";
import { t } from "../../../shell/words.js";
import { Field } from "../form.js";
import { Guide } from "./credentials.js";

const QUIET_ZONE = 4;

export function Scan({ offer: { name, guide }, added }) {
  const [scan, setScan] = useState({});
  // A new login, or the number that the last one asked for.
  const [start, setStart] = useState({});

  useEffect(() => {
    let open = true;
    async function follow() {
      let next = await call(start.number ? "phone.scan" : "phone.login", { name, ...start });
      while (open) {
        if (next.state === "confirmed") return added({});
        setScan(next);
        if (next.state === "needs_number") return;
        next = await call("phone.scan", { name });
      }
    }
    setScan(start.number ? { ...scan, state: "scanned" } : {});
    follow().catch((error) => open && setScan({ fault: error.message }));
    return () => (open = false);
  }, [start]);

  if (scan.fault) {
    return html`<div class="row">
      <p class="fault" role="alert">${scan.fault}</p>
      <button class="button" onClick=${() => setStart({})}>
        ${t("重新获取二维码", "Get another QR code")}
      </button>
    </div>`;
  }
  if (scan.state === "needs_number") return html`<${NumberForm} give=${setStart} />`;
  return html`<${Guide} text=${guide} />
    <div class="pairing">
      ${scan.qr ? html`<${Qr} rows=${scan.qr} />` : html`<div class="qr" aria-hidden="true"></div>`}
      <small role="status">
        ${
          scan.state === "scanned"
            ? t("扫到了，请在手机上确认。", "Scanned. Now confirm on your phone.")
            : t(
                "正在用手机看这一页？在电脑上打开再扫，会更方便。",
                "Reading this on that phone? It is easier to scan from a computer's screen.",
              )
        }
      </small>
    </div>`;
}

function Qr({ rows }) {
  const side = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return html`<svg
    class="qr"
    role="img"
    aria-label=${t("二维码", "QR code")}
    viewBox="${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}"
  >
    <path d=${squares.join("")} />
  </svg>`;
}

function NumberForm({ give }) {
  function submit(event) {
    event.preventDefault();
    give(Object.fromEntries(new FormData(event.target)));
  }
  return html`<form class="stack" onSubmit=${submit}>
    <${Field} label=${t("手机上显示的数字", "The number that your phone shows")}>
      <input name="number" inputmode="numeric" autocomplete="off" required />
    <//>
    <div class="row"><button class="button primary">${t("确认", "Confirm")}</button></div>
  </form>`;
}
