// `j` and `k` walk a list. Any element with `data-key` is reached by that key.

const TYPING = "textarea, select, input:not([type=checkbox], [type=radio])";

export const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.target.matches(TYPING) || event.target.closest("dialog"));

export const lineLinks = () => [...document.querySelectorAll(".list tbody tr")].map((line) => line.querySelector("a"));

function walk(by) {
  const links = lineLinks();
  const at = links.findIndex((link) => link.closest("tr").contains(document.activeElement));
  links[Math.max(0, Math.min(links.length - 1, at + by))]?.focus();
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target.matches(TYPING) && !event.target.closest("dialog")) event.target.blur();
  const menu = event.key === "Escape" && document.querySelector(".more[open]");
  if (menu) Object.assign(menu, { open: false }).querySelector("summary").focus();
  if (!isShortcut(event)) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (event.key === "j" || event.key === "k") {
    walk(event.key === "j" ? 1 : -1);
  } else if (target) {
    event.preventDefault();
    target.matches(TYPING) ? target.focus() : target.click();
  }
});
