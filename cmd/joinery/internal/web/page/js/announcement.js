/** @import { Workspace } from './types.js' */
import { html } from '../third_party/htm-preact.js';
import { useAction } from './hooks.js';
import { Problem } from './widgets.js';

/** @typedef {{message: string, undo?: () => Promise<unknown>, warnings: string[]}} Announced */

/** @param {{announced: Announced, workspace: Workspace, onClose: () => void}} props */
function Bar({ announced: { message, undo, warnings }, workspace, onClose }) {
  const action = useAction();
  const takeBack = () => action.run(async () => {
    await undo?.();
    await workspace.reload();
    workspace.announce('Undone.');
  });
  return html`<div class="row">
    <div class="spacer">
      <p>${message}</p>
      ${warnings.map((warning) => html`<p class="notice warning">${warning}</p>`)}
      <${Problem} failure=${action.failure} />
    </div>
    ${undo && html`<button class="undo" data-once disabled=${action.busy} onClick=${takeBack}>Undo</button>`}
    <button class="quiet" aria-label="Dismiss" onClick=${onClose}>×</button>
  </div>`;
}

/** Says what the last decision did. A screen reader tells only of a status that was already in the page.
 * @param {{announced?: Announced, workspace: Workspace, onClose: () => void}} props */
export function Announcement({ announced, ...rest }) {
  return html`<div class="announcement" role="status">${announced && html`<${Bar} key=${announced} announced=${announced} ...${rest} />`}</div>`;
}
