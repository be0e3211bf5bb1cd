// Chooses a file, and hands it to the daemon.

import { request } from "../../shell/api.js";
import { html } from "../../shell/ui.js";

/** Gives the id by which a method takes the file. */
export async function upload(purpose, file) {
  const { result } = await request(`/uploads/${purpose}`, { method: "PUT", body: file });
  return result.upload;
}

/** Looks like a button, unless `class` says otherwise. A file may also be dropped on it. */
export function FilePicker({ chosen, accept, disabled, children, class: name = "button" }) {
  const take = (file) => file && !disabled && chosen(file);
  function picked({ target }) {
    take(target.files[0]);
    target.value = ""; // so that the same file can be chosen again
  }
  function dropped(event) {
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  }
  return html`<label
    class="picker ${name}"
    onDragOver=${(event) => event.preventDefault()}
    onDrop=${dropped}
  >
    <input type="file" accept=${accept} disabled=${disabled} onChange=${picked} />
    ${children}
  </label>`;
}
