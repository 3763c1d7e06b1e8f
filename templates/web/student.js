// Every page works without this script. It adds live readings, drafts, and marking without a reload.
"use strict";

const DRAFTS = "draft " + location.pathname;
const ANSWERS = "form[data-answers]";

// A frame in an LMS may be denied storage, but its history entry still survives a reload.
function drafts() {
  try { return JSON.parse(localStorage.getItem(DRAFTS)) || {}; } catch { return history.state || {}; }
}

function keepDrafts(values) {
  const isEmpty = Object.keys(values).length === 0;
  try {
    if (isEmpty) localStorage.removeItem(DRAFTS); else localStorage.setItem(DRAFTS, JSON.stringify(values));
  } catch { history.replaceState(values, ""); }
}

const problemOf = (input) => input.closest("[data-replaceable]") || document.body;

// What the server last said was in this box.
function stored(input) {
  if (input.type !== "radio") return input.defaultValue;
  return [...input.form.elements[input.name]].find((option) => option.defaultChecked)?.value || "";
}

function restoreDrafts(root) {
  const saved = drafts();
  for (const input of root.querySelectorAll(`${ANSWERS} :is(input:not([type=hidden]), textarea):enabled`)) {
    const draft = saved[input.name];
    // An answer that was sent since, perhaps from another device, is newer than the draft.
    if (!draft || (problemOf(input).dataset.score && draft.over !== stored(input))) continue;
    if (input.type === "radio") input.checked = input.value === draft.text;
    else if (input.value !== draft.text) {
      input.value = draft.text;
      if (input.value) input.closest("details")?.setAttribute("open", "");
      showReading(input);
    }
  }
}

async function showReading(input) {
  const output = document.getElementById(input.dataset.reading), text = input.value;
  if (!output) return;
  const body = new URLSearchParams({ read: input.name, text, problem: input.form.elements.problem.value });
  try {
    const reading = await (await fetch(input.form.action, { method: "POST", body })).json();
    if (input.value !== text) return;
    output.textContent = reading.text;
    output.classList.toggle("unread", !reading.readable);
    input.setAttribute("aria-invalid", !reading.readable);
    input.dispatchEvent(new CustomEvent("reading", { detail: reading }));
  } catch { output.textContent = ""; }
}

const pauses = new WeakMap();
document.addEventListener("input", ({ target }) => {
  if (!target.closest(ANSWERS)) return;
  keepDrafts({ ...drafts(), [target.name]: { text: target.value, over: stored(target) } });
  clearTimeout(pauses.get(target));
  pauses.set(target, setTimeout(showReading, 300, target));
});

// Enter, or a phone's Go key, moves to the next box. Only from the last one does it send the problem.
document.addEventListener("keydown", (event) => {
  const input = event.target;
  if (event.key !== "Enter" || !input.matches(`${ANSWERS} input`)) return;
  const boxes = [...input.form.querySelectorAll(":is(input:not([type=hidden]), textarea):enabled")];
  const next = boxes.slice(boxes.indexOf(input)).find((box) => box.name !== input.name && box.offsetParent);
  if (!next) return;
  event.preventDefault();
  next.focus();
});

function emptyParts(form) {
  const sent = new FormData(form), boxes = form.querySelectorAll(".parts :is(input, textarea):enabled");
  return [...new Set([...boxes].map((box) => box.name))].filter((name) => !(sent.get(name) || "").trim());
}

// It asks in the page, since an LMS's frame may forbid dialogs. A double click is not an answer.
function hasAgreed(form, empty) {
  const question = `You have not answered ${empty.join(", ")}. To send it anyway, which may use an attempt, press Submit again.`;
  const notice = form.querySelector(".offline");
  if (notice.textContent === question) return Date.now() - form.dataset.asked > 500;
  notice.textContent = question;
  form.dataset.asked = Date.now();
  return false;
}

document.addEventListener("submit", async (event) => {
  const form = event.target, section = form.closest("[data-replaceable]");
  if (!section) return;
  event.preventDefault();
  if (section.getAttribute("aria-busy")) return;
  const empty = section.dataset.score ? emptyParts(form) : [];
  if (empty.length && !hasAgreed(form, empty)) return;
  section.setAttribute("aria-busy", "true");
  const body = new URLSearchParams(new FormData(form));
  if (event.submitter?.name) body.set(event.submitter.name, "1");
  try {
    const response = await fetch(form.action, { method: "POST", body, headers: { "X-Fragment": "1" } });
    const marked = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(section.id);
    section.replaceWith(document.adoptNode(marked));
    if (marked.dataset.score) {
      document.getElementById("score").textContent = marked.dataset.score;
      // What the server has stored needs no draft, which could hide a later answer from another device.
      if (response.ok) keepDrafts(Object.fromEntries(Object.entries(drafts()).filter(([name, { text }]) => name.startsWith("table-") || body.get(name) !== text)));
    }
    restoreDrafts(marked);
    setUpBoards(marked);
    (marked.querySelector("[data-focus]") || marked).focus();
  } catch {
    section.removeAttribute("aria-busy");
    form.querySelector(".offline").textContent = "The site did not answer. Your work is still here, so try again.";
  }
});

restoreDrafts(document);
setUpBoards(document);
