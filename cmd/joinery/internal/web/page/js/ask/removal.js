import { html, useState } from '../../third_party/htm-preact.js';
import { useAction } from '../hooks.js';
import { Problem } from '../widgets.js';

/** Removes something that cannot be brought back, and so asks first. @param {{what: string, onRemove: () => Promise<void>}} props */
export function Removal({ what, onRemove }) {
  const [asked, setAsked] = useState(false);
  const action = useAction();
  return html`<div class="row removal">
    ${asked && html`<button key="sure" class="sure" disabled=${action.busy} onClick=${() => action.run(onRemove)}>Remove for good</button>`}
    <button key="ask" class="quiet remove" data-once aria-label=${`${asked ? 'Keep' : 'Remove'} ${what}`} title=${asked ? undefined : 'Remove'}
      onClick=${() => setAsked(!asked)}>${asked ? 'Keep' : '×'}</button>
    <${Problem} failure=${action.failure} />
  </div>`;
}
