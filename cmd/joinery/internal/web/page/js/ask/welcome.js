/** @import { Asking } from '../overview/questions.js' */
import { html } from '../../third_party/htm-preact.js';
import { Questions, Tables } from '../overview/questions.js';

/** What a conversation shows before its first card. @param {Asking} props */
export function Welcome(props) {
  return html`<section class="welcome">
    <h1>What would you like to know?</h1>
    <p class="muted">Type a question below, choose one of these, or build a query from lists. Every answer says what it counted.</p>
    <${Questions} ...${props} />
    <${Tables} workspace=${props.workspace} />
  </section>`;
}
