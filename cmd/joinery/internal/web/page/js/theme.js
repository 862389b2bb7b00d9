import { html, useEffect, useState } from '../third_party/htm-preact.js';

const THEME = 'joinery.theme';
const system = matchMedia('(prefers-color-scheme: dark)');
const changes = new EventTarget();

const currentTheme = () => localStorage.getItem(THEME) ?? (system.matches ? 'dark' : 'light');

function applyTheme() {
  document.documentElement.dataset.theme = currentTheme();
  changes.dispatchEvent(new Event('change'));
}

system.addEventListener('change', applyTheme);
applyTheme();

/** The theme in use, which is the system's until the user chooses. */
export function useTheme() {
  const [theme, setTheme] = useState(currentTheme);
  useEffect(() => {
    const update = () => setTheme(currentTheme());
    changes.addEventListener('change', update);
    return () => changes.removeEventListener('change', update);
  }, []);
  return theme;
}

export function ThemeButton() {
  const other = useTheme() === 'dark' ? 'light' : 'dark';
  const change = () => {
    localStorage.setItem(THEME, other);
    applyTheme();
  };
  return html`<button id="theme" class="quiet" aria-label=${`Use the ${other} theme`} title=${`Use the ${other} theme`} onClick=${change}>◐</button>`;
}
