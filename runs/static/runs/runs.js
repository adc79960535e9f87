// The conversation opens at the first divergence, and the contract editor takes new calls.

function reveal(turn) {
  const conversation = turn.closest(".conversation");
  const before = turn.previousElementSibling ?? turn;
  if (turn.offsetTop + turn.offsetHeight > conversation.clientHeight) {
    conversation.scrollTop = Math.max(before.offsetTop, turn.offsetTop - conversation.clientHeight / 3);
  }
}

function addCall(editor) {
  const total = editor.querySelector("[name=calls-TOTAL_FORMS]");
  const call = editor.querySelector("template").content.firstElementChild.cloneNode(true);
  for (const field of call.querySelectorAll("[name]")) {
    field.name = field.name.replace("__prefix__", total.value);
    field.removeAttribute("id");
  }
  total.value++;
  editor.querySelector("[data-calls]").append(call);
  return call;
}

addEventListener("click", (event) => {
  const adding = event.target.closest("[data-add-call]");
  const turn = document.getElementById(`step-${event.target.closest("[data-step]")?.dataset.step}`);
  if (adding) addCall(adding.closest(".editor")).querySelector("[name$=-name]").focus();
  if (turn) {
    event.preventDefault();
    turn.querySelector("details")?.setAttribute("open", "");
    turn.scrollIntoView({ block: "center" });
    turn.querySelector("summary")?.focus();
  }
});

// Changing an argument's value means that it matters.
function pin({ target }) {
  if (target.matches(".pins > .tick + textarea")) target.previousElementSibling.control.checked = true;
}
addEventListener("input", pin, { capture: true });

// Enter after a tool's name would save a contract that is half written.
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches(".editor input")) event.preventDefault();
});

// A draft may hold calls that were added by hand.
addEventListener("restoring", ({ target: form, detail: names }) => {
  const calls = form.querySelector("[data-calls]");
  const added = () => `${calls.dataset.draftOf}/calls-${form.elements["calls-TOTAL_FORMS"].value}-`;
  while (calls && names.some((name) => name.startsWith(added()))) addCall(calls.closest(".editor"));
});

const diverging = document.querySelector(".turn.diverges");
if (diverging && !location.hash.startsWith("#step-")) reveal(diverging);
