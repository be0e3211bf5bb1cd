// The daily backup, the backups that there are, and one more now.

import { call, useCall } from "../../shell/api.js";
import { Action, Empty, Loaded, Tag } from "../../shell/parts.js";
import { html, useState } from "../../shell/ui.js";
import { locale, t, when } from "../../shell/words.js";
import { Field, StepForm, useDraft } from "./form.js";

export function Backups({ settings }) {
  const { values, changed, edit, saved } = useDraft("backups", {
    daily_backup: settings.daily_backup,
    backups_kept: String(settings.backups_kept),
  });
  const save = () => call("settings.change", values).then(() => saved());
  // A backup writes nothing to the store, so the list is drawn anew to read it.
  const [newest, setNewest] = useState();
  const backUp = () => call("archive.backup").then(({ path }) => setNewest(path));
  return html`<${StepForm} changed=${changed} save=${save}>
      <label class="row tick">
        <input type="checkbox" checked=${values.daily_backup} onChange=${(event) => edit({ daily_backup: event.target.checked })} />
        ${t("每天自动备份", "Back up every day")}
      </label>
      <${Field}
        label=${t("保留几份", "How many to keep")}
        hint=${t("只算每天自动做的；你自己做的备份不会被删。", "Of the daily ones. Those that you make are never deleted.")}
      >
        <input
          type="number"
          min="1"
          max="365"
          required
          value=${values.backups_kept}
          onInput=${(event) => edit({ backups_kept: event.target.value })}
        />
      <//>
    <//>
    <div class="inset stack">
      <${List} key=${newest} />
      <div class="row"><${Action} does=${backUp}>${t("现在备份", "Back up now")}<//></div>
    </div>`;
}

function List() {
  const row = ({ name, at, size, daily }) =>
    html`<li key=${name} class="row">
      <span class="grow">${when(at)}<br /><small class="said">${name}</small></span>
      ${daily && html`<${Tag}>${t("自动", "Daily")}<//>`}<small>${megabytes(size)}</small>
    </li>`;
  return html`<${Loaded} from=${useCall("backup.list")}>
    ${({ backups }) =>
      backups.length > 0
        ? html`<ul class="made">${backups.map(row)}</ul>`
        : html`<${Empty}>${t("还没有备份。", "No backups yet.")}<//>`}
  <//>`;
}

const megabytes = (bytes) =>
  `${(bytes / 1e6).toLocaleString(locale(), { maximumFractionDigits: 1 })} MB`;
