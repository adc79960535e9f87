// `c` and `d` ready a verdict, and Enter gives it. The contract is tried on the run as it is edited.

import { isShortcut, lineLinks } from "../console/keys.js";

const VERDICTS = { c: "confirm", d: "dismiss" };
const PAUSE_MS = 250;
const [form, reason, dismissal, confirmation, preview] = ["review", "reason", "dismissal", "confirmation", "preview"].map(
  (id) => document.getElementById(id),
);

function ready(verdict) {
  (verdict === "confirm" ? confirmation : reason).focus();
  dismissal.classList.toggle("ready", verdict === "dismiss");
}

addEventListener("keydown", (event) => {
  const verdict = isShortcut(event) && VERDICTS[event.key];
  const line = lineLinks().find((link) => link === document.activeElement) ?? lineLinks()[0];
  if (verdict && (form || line)) {
    event.preventDefault();
    form ? ready(verdict) : location.assign(`${line.href}#${verdict}`);
  } else if (event.key === "Enter" && !event.isComposing && event.target === reason && dismissal.matches(".ready")) {
    dismissal.click();
  }
});

let asking;
async function tryContract() {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  const request = { method: "POST", body: new URLSearchParams(new FormData(form)), signal };
  const response = await fetch(form.getAttribute("data-preview"), request).catch(() => null);
  if (signal.aborted) return;
  const answer = response?.ok && !response.redirected ? await response.text() : "";
  preview.replaceChildren(...new DOMParser().parseFromString(answer, "text/html").body.childNodes);
}

if (form) {
  form.querySelector("[formmethod=dialog]").addEventListener("click", (event) => event.preventDefault());
  form.addEventListener("input", tryContract);
  reason.addEventListener("blur", () => dismissal.classList.remove("ready"));
  dismissal.addEventListener("click", (event) => {
    if (reason.value.trim()) return;
    event.preventDefault();
    ready("dismiss");
  });
  const asked = location.hash.slice(1);
  if (Object.values(VERDICTS).includes(asked)) ready(asked);
}
