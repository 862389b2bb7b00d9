// The benchmark's hands in the page. Each step gives the milliseconds from what a person does until its outcome is painted.

/** @param {string} selector @returns {HTMLElement & HTMLInputElement} */
const $ = (selector) => document.querySelector(selector);

/** Waits for a state of the page, and then for the frame that shows it. @param {() => unknown} holds */
async function until(holds) {
  await new Promise((resolve, reject) => {
    const look = () => {
      if ($('.notice.error')) reject(new Error($('.notice.error').textContent));
      else if (holds()) resolve(undefined);
      else return;
      observer.disconnect();
    };
    const observer = new MutationObserver(look);
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    look();
  });
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/** @param {() => unknown} act @param {() => unknown} holds */
async function timed(act, holds) {
  const started = performance.now();
  act();
  await until(holds);
  return performance.now() - started;
}

/** @param {string} selector @param {string} value */
const enter = (selector, value, event = 'input') => Object.assign($(selector), { value }).dispatchEvent(new Event(event));

const madeSQL = () => $('.entry:last-child .made-sql pre')?.textContent ?? '';
const offered = () => $('.picker[aria-busy=false] [role=option]');

/** Changes a control, and waits for the rows of another query. @param {() => unknown} act */
function rerun(act) {
  const old = madeSQL();
  return timed(act, () => madeSQL() !== old && $('.entry:last-child .result[aria-busy=false] .rows'));
}

window.bench = {
  madeSQL,
  /** Counts from the start of loading. @param {string} selector */
  loaded: (selector) => until(() => $(selector)).then(() => performance.now()),
  /** @param {string} selector @param {string} outcome */
  click: (selector, outcome) => timed(() => $(selector).click(), () => $(outcome)),
  /** @param {string} selector @param {string} text @param {string} outcome */
  type: (selector, text, outcome) => timed(() => enter(selector, text), () => $(outcome)),
  /** @param {string} control */
  open: (control) => timed(() => $(`.entry:last-child ${control}`).click(), offered),
  /** @param {string} text */
  search(text) {
    let hasSearched = false;
    return timed(() => enter('.picker input', text), () => (hasSearched ||= $('.picker[aria-busy=true]') !== null) && offered());
  },
  /** Takes the first offer, which leads to a second step. @param {string} outcome */
  take: (outcome) => timed(() => offered().click(), () => $(outcome)),
  choose: () => rerun(() => offered().click()),
  /** @param {string} name @param {string} option */
  set: (name, option) => rerun(() => enter(`.entry:last-child select[name='${name}']`, option, 'change')),
  /** @param {string} control */
  remove: (control) => rerun(() => $(`.entry:last-child ${control} .remove`).click()),
};
