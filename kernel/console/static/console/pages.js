// Conveniences only. Every page and form also works without them.

import { fetchPage } from "./forms.js";

const FIRST_REFRESH_MS = 300;
const REFRESH_MS = 1500;

/** Short work ends soon, so the first looks come sooner. */
async function keepUpToDate(waited) {
  const main = document.querySelector("main[data-live]");
  if (!main) return;
  const inUse = () => document.querySelector("dialog[open], .more[open], main :not(a):focus-visible") || String(getSelection());
  if (!document.hidden && !inUse()) {
    const page = await fetchPage(location.href).catch(() => null);
    const fresh = page?.getElementById("main");
    if (fresh && !inUse()) {
      const link = main.querySelector("a:focus")?.getAttribute("href");
      main.replaceWith(fresh);
      if (link) fresh.querySelector(`a[href="${CSS.escape(link)}"]`)?.focus({ preventScroll: true });
    }
  }
  const wait = Math.min(waited * 1.5, REFRESH_MS);
  setTimeout(keepUpToDate, wait, wait);
}

addEventListener("click", (event) => {
  const near = (selector) => event.target.closest(selector);
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  for (const menu of document.querySelectorAll(".more[open]")) if (!near(".more summary")) menu.open = false;
  if (near("[data-copy]")) {
    const source = document.getElementById(near("[data-copy]").dataset.copy);
    getSelection().selectAllChildren(source);
    navigator.clipboard?.writeText(source.textContent).then(() => (event.target.textContent = event.target.dataset.copied));
  } else if (near(".list tbody tr") && !near("a, .ticks") && !String(getSelection())) {
    near("tr").querySelector("a")?.click();
  }
});

addEventListener("change", ({ target }) => {
  if (target.matches("[data-tick-all]")) {
    for (const box of target.form.querySelectorAll("[name=selected]")) box.checked = target.checked;
  } else if (target.matches("[data-submit-on-change] select")) {
    sessionStorage.setItem("focus", target.id);
    target.form.requestSubmit();
  }
});

// On a low screen the menu scrolls. `scrollIntoView` would also move the place from which Tab starts.
const entry = document.querySelector(".entries [aria-current]");
const bottom = (element) => element.getBoundingClientRect().bottom;
entry?.parentElement.scrollBy(0, bottom(entry) - bottom(entry.parentElement));

// Whoever steps through a filter with the arrow keys stays on it.
document.getElementById(sessionStorage.getItem("focus"))?.focus();
sessionStorage.removeItem("focus");
setTimeout(keepUpToDate, FIRST_REFRESH_MS, FIRST_REFRESH_MS);
