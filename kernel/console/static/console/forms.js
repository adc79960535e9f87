// A form opens over its page with the focus in it, and is sent once, however it is pressed.

import { discard, restore } from "./drafts.js";

const FIELDS = "input:not([type=hidden]), textarea, select";
const dialog = document.getElementById("dialog");

export async function fetchPage(url) {
  const response = await fetch(url);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function focusFirst(form) {
  (form.querySelector(FIELDS) ?? form.querySelector(".buttons button")).focus();
}

/** Show an action's form over the page. Anything else, such as a refusal or the sign-in page, is opened instead. */
async function openForm(link) {
  const page = await fetchPage(link.href).catch(() => null);
  const form = page?.getElementById("action");
  if (!form) return location.assign(link.href);
  const title = Object.assign(document.createElement("h2"), { id: "dialog-title" });
  title.textContent = page.querySelector("h1").textContent;
  link.closest(".more")?.querySelector("summary").focus(); // where the focus returns to, as the menu has closed
  dialog.replaceChildren(title, form);
  restore(form);
  dialog.showModal();
  focusFirst(form);
}

/** To what was wrong, or else to the start of a form that has the page to itself. */
function placeFocus() {
  const [field, refusal, form] = ["[aria-invalid=true]", "[role=alert]", "#action"].map((each) => document.querySelector(each));
  field?.closest("details")?.setAttribute("open", "");
  if (field) field.focus();
  else if (refusal && !document.querySelector("[autofocus]")) Object.assign(refusal, { tabIndex: -1 }).focus();
  else if (form && !location.hash) focusFirst(form);
}

addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("[data-draft]").forEach(restore);
  placeFocus();
});

addEventListener("click", (event) => {
  const [opener, closer] = ["a[data-dialog]", "[data-draft] [data-close]"].map((each) => event.target.closest(each));
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (opener || (closer && dialog.open)) event.preventDefault();
  if (opener) openForm(opener);
  if (closer) {
    discard(closer.closest("form"));
    dialog.close();
  }
});

// The second half of a double click, or an Enter that is held down, would press whatever the first has put there.
const CONTROLS = "a, button, summary";
let onControl = true; // or the page was opened by one

function pressOnce(event) {
  if (event.type === "mousedown" && event.detail === 1) onControl = event.target.closest(CONTROLS);
  const held = event.repeat && event.key === "Enter" && !event.target.matches("textarea");
  if (held || (event.detail > 1 && onControl)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}
for (const type of ["mousedown", "click", "keydown"]) addEventListener(type, pressOnce, { capture: true });

addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && target.matches("#action textarea")) target.form.requestSubmit();
});

// However long the server takes. The wait also ends if the user stops the page from loading, or comes back to it.
addEventListener("submit", (event) => {
  if (event.target.ariaBusy) event.preventDefault();
  else if (event.target.method === "post") event.target.ariaBusy = "true";
});
const stopWaiting = () => document.querySelector("form[aria-busy]")?.removeAttribute("aria-busy");
addEventListener("pageshow", ({ persisted }) => persisted && stopWaiting());
window.navigation?.addEventListener("navigateerror", stopWaiting);
