// What was typed into a form outlives a reload, Back and an ended sign-in. It stays in this tab, until it is saved.

const PREFIX = "draft ";
const UNKEPT = "button, fieldset, [type=hidden], [type=password], [type=file], [data-no-draft]";
const shown = new WeakMap();

const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const valueOf = (field) => (isTick(field) ? field.checked : field.value);
const fieldsOf = (form) => [...form.elements].filter((field) => field.name && !field.matches(UNKEPT));

/** A draft is for the row as it was then. */
const keyOf = (form) => `${PREFIX}${new URL(form.action).pathname} ${form.elements.seen.value}`;
const read = (key) => JSON.parse(sessionStorage.getItem(key)) ?? { typed: {} };
const write = (key, draft) => sessionStorage.setItem(key, JSON.stringify(draft));

/** Fields under a `data-draft-of` mean something else for each value of it. */
function nameOf(field) {
  return [field.closest("[data-draft-of]")?.dataset.draftOf, field.name, isTick(field) ? field.value : ""].join("/");
}

export function restore(form) {
  const { typed } = read(keyOf(form));
  for (const field of fieldsOf(form)) shown.set(field, valueOf(field));
  form.dispatchEvent(new CustomEvent("restoring", { bubbles: true, detail: Object.keys(typed) }));
  const changed = fieldsOf(form).filter((field) => nameOf(field) in typed && typed[nameOf(field)] !== valueOf(field));
  for (const field of changed) {
    field[isTick(field) ? "checked" : "value"] = typed[nameOf(field)];
    field.closest("details")?.setAttribute("open", "");
  }
  form.querySelector("[data-restored]").hidden = !changed.length;
  if (changed.length) form.dispatchEvent(new Event("input"));
}

export const discard = (form) => sessionStorage.removeItem(keyOf(form));

addEventListener("input", ({ target: { form } }) => {
  if (!form?.matches("[data-draft]")) return;
  const { typed } = read(keyOf(form));
  for (const field of fieldsOf(form)) {
    if (nameOf(field) in typed || valueOf(field) !== shown.get(field)) typed[nameOf(field)] = valueOf(field);
  }
  write(keyOf(form), { typed });
});

addEventListener("reset", ({ target: form }) => {
  discard(form);
  form.querySelector("[data-restored]").hidden = true;
  fieldsOf(form)[0].focus();
  form.dispatchEvent(new Event("input"));
});

addEventListener("submit", ({ target: form }) => {
  if (form.matches("[data-sign-out]")) sessionStorage.clear();
  if (form.matches("[data-draft]")) write(keyOf(form), { ...read(keyOf(form)), sent: true });
});

// The page after a form was sent tells whether it was saved. Those for signing in and for crashes have no `#main`.
const saved = document.getElementById("main") && !document.querySelector("[role=alert], .errorlist");
for (const key of Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX) && read(key).sent)) {
  saved ? sessionStorage.removeItem(key) : write(key, { typed: read(key).typed });
}
