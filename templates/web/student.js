// Every page works without this script. It adds live readings, drafts, and marking without a reload.
"use strict";

// Every request goes through this. A site with no server defines its own first, and marks in the browser.
// `fields` are a form's, as URLSearchParams. The reply is a page's HTML, or JSON if they include "read".
globalThis.askGrader ??= async (fields, signal) => {
  const response = await fetch(location.href, { method: "POST", body: fields, headers: { "X-Fragment": "1" }, signal });
  return { status: response.status, text: await response.text() };
};

(() => {
  const ANSWERS = "form[data-answers]", BOXES = ":is(input:not([type=hidden]), textarea):enabled";
  const SLOW = 4000, TOO_SLOW = 30000;  // milliseconds
  // Practice and the textbook check are free: sending costs nothing and stores nothing.
  const free = document.querySelector("[data-replaceable][data-free]");
  const ADDRESS = location.pathname + (free?.dataset.topic ? location.search : "");
  const DRAFTS = `draft ${ADDRESS}`, CHECKED = `checked ${ADDRESS}`;

  const boxesIn = (root) => [...root.querySelectorAll(`${ANSWERS} ${BOXES}`)];
  const valueOf = (box) => box.form.elements[box.name].value;  // of its group, for an option
  const isSame = (one, other) => one.trim().split(/\s+/).join(" ") === other.trim().split(/\s+/).join(" ");
  const namesOf = (boxes) => [...new Set(boxes.map((box) => box.name))];
  // The answer that is stored for a part of a paper. Any other box has none.
  const stored = (box) => box.form.elements[`was-${box.name}`]?.value;

  function say(form, text, tone = "") {
    const notice = form.querySelector(".sending");
    notice.textContent = text;
    notice.dataset.tone = tone;
    if (tone) notice.scrollIntoView({ block: "nearest" });
  }

  function keepDraft(box) {
    studentMemory.set(DRAFTS, { ...studentMemory.get(DRAFTS), [box.name]: { text: valueOf(box), over: stored(box) } });
  }

  function restoreDrafts(root) {
    const drafts = studentMemory.get(DRAFTS);
    for (const box of boxesIn(root)) {
      const draft = drafts[box.name];
      // An answer that was sent since, perhaps from another device, is newer than the draft.
      if (typeof draft?.text !== "string" || draft.over !== stored(box)) continue;
      if (box.type === "radio") box.checked = box.value === draft.text;
      else box.value = draft.text;
      if (draft.text) box.closest("details")?.setAttribute("open", "");
    }
  }

  async function showReading(box) {
    const output = document.getElementById(box.dataset.reading), text = box.value;
    if (!output || !box.isConnected) return;
    const fields = new URLSearchParams({ read: box.name, text, problem: box.form.elements.problem.value });
    try {
      const reading = JSON.parse((await askGrader(fields)).text);
      if (box.value !== text) return;
      output.textContent = reading.text;
      output.classList.toggle("unread", !reading.readable);
      box.setAttribute("aria-invalid", !reading.readable);
      box.dispatchEvent(new CustomEvent("reading", { detail: reading }));
    } catch { output.textContent = ""; }
  }

  // Lists what is typed but not sent, and flags each verdict that is about an earlier answer.
  function showUnsent() {
    const boxes = boxesIn(document);
    for (const box of boxes.filter((one) => one.type !== "radio")) {
      box.closest("[data-part]")?.classList.toggle("edited", !isSame(box.value, stored(box) ?? box.defaultValue));
    }
    const unsent = boxes.filter((box) => stored(box) !== undefined && valueOf(box).trim() && !isSame(valueOf(box), stored(box)));
    const isInDoubt = (box) => box.form.lastSent?.get(box.name) === valueOf(box);
    const lists = { "Typed but not sent": unsent.filter((box) => !isInDoubt(box)), "Sent, with no reply": unsent.filter(isInDoubt) };
    const text = Object.entries(lists).filter(([, some]) => some.length).map(([title, some]) => `${title}: ${namesOf(some).join(", ")}.`).join(" ");
    for (const line of document.querySelectorAll(".unsent")) line.textContent = text;
  }

  function setUp(root) {
    restoreDrafts(root);
    setUpBoards(root);
    for (const box of boxesIn(root)) {
      const isDrawn = box.closest("[data-part]")?.querySelector("[data-board]");
      if (box.value !== box.defaultValue || (box.value && isDrawn)) showReading(box);
      if (box.type === "text") box.enterKeyHint = boxesIn(box.form).at(-1) === box ? "send" : "next";
    }
    showUnsent();
  }

  const pauses = new WeakMap();
  document.addEventListener("input", ({ target }) => {
    if (!target.closest(ANSWERS)) return;
    keepDraft(target);
    showUnsent();
    if (target.form.asked) say(target.form, "");
    target.form.asked = null;
    clearTimeout(pauses.get(target));
    pauses.set(target, setTimeout(showReading, 300, target));
  });

  // Enter, or a phone's Go key, moves to the next box. Only from the last one does it send the problem.
  document.addEventListener("keydown", (event) => {
    const box = event.target;
    if (event.key !== "Enter" || event.isComposing || !box.matches(`${ANSWERS} input`)) return;
    const boxes = boxesIn(box.form);
    const next = boxes.slice(boxes.indexOf(box)).find((one) => one.name !== box.name && !one.closest("details:not([open])"));
    if (next || event.repeat) event.preventDefault();
    next?.focus();
  });

  // It asks in the page, since an LMS's frame may forbid dialogs. A double click is not an answer.
  function maySend(form) {
    const empty = namesOf(boxesIn(form).filter((box) => stored(box) === "" && !valueOf(box).trim()));
    if (!empty.length) return true;
    if (form.asked) return Date.now() - form.asked > 500;
    say(form, `You have not answered ${empty.join(", ")}. To send it anyway, which may use an attempt, press Submit again.`, "advice");
    form.asked = Date.now();
    return false;
  }

  // Puts the marked problem in place of the one that was sent, with anything that was typed in the meantime.
  function replace(section, reply, fields) {
    const marked = document.adoptNode(reply.getElementById(section.id)), typingIn = document.activeElement.id;
    const later = new Map(boxesIn(section).filter((box) => !isSame(valueOf(box), fields.get(box.name) ?? "")).map((box) => [box.name, valueOf(box)]));
    for (const old of document.querySelectorAll(".receipt")) old.remove();
    for (const fresh of reply.querySelectorAll("[data-refreshed]")) document.getElementById(fresh.id).replaceWith(fresh);
    section.replaceWith(marked);
    const drafts = studentMemory.get(DRAFTS);
    for (const box of boxesIn(marked)) {
      const text = later.get(box.name) ?? valueOf(box);
      if (text === (stored(box) ?? "") && !later.has(box.name)) delete drafts[box.name];
      else drafts[box.name] = { text, over: stored(box) };
    }
    studentMemory.set(DRAFTS, drafts);
    setUp(marked);
    if (typingIn) document.getElementById(typingIn)?.focus({ preventScroll: true });
    marked.dispatchEvent(new Event("marked", { bubbles: true }));
    return marked;
  }

  // Only the site's own refusal, or having no connection at all, shows that a problem did not arrive.
  function showFailure(form, wasOffline, refusal) {
    const retry = free ? "Your work is still here, so try again." : "Your work is still here. Submit again: the same answers never use a second attempt.";
    if (refusal || wasOffline) form.lastSent = null;
    if (refusal) say(form, `This was not accepted. ${refusal}`, "error");
    else if (wasOffline) say(form, `You are offline, so nothing was sent. ${retry}`, "error");
    else say(form, `${free ? "The site did not answer." : "No reply came, but it may have arrived."} ${retry}`, "error");
    showUnsent();
  }

  // Returns the marked problem, if a reply came.
  async function send(section, fields) {
    const form = section.querySelector(ANSWERS), wasOffline = !navigator.onLine, giveUp = new AbortController();
    const timers = [
      setTimeout(say, SLOW, form, "Still waiting for a reply. Keep this page open."),
      setTimeout(() => giveUp.abort(), TOO_SLOW),
    ];
    section.classList.add("waiting");
    form.lastSent = fields;
    say(form, free ? "Checking…" : "Sending…");
    const { status, text } = await askGrader(fields, giveUp.signal).catch(() => ({ status: 0, text: "" }));
    timers.forEach(clearTimeout);
    section.classList.remove("waiting");
    const reply = new DOMParser().parseFromString(text, "text/html");
    if (reply.getElementById(section.id)) {
      if (free) studentMemory.set(CHECKED, Object.fromEntries(fields));
      return replace(section, reply, fields);
    }
    const notice = status < 500 ? [...reply.querySelectorAll("#main :is(h1, p)")] : [];
    showFailure(form, wasOffline && !status, notice.map((line) => line.textContent).join(". "));
    return null;
  }

  document.addEventListener("submit", async (event) => {
    const form = event.target, section = form.closest("[data-replaceable]");
    if (!section || !form.matches(ANSWERS)) return;
    event.preventDefault();
    if (section.matches(".waiting") || !maySend(form)) return;
    const fields = new URLSearchParams(new FormData(form)), from = document.activeElement;
    if (event.submitter?.name) fields.set(event.submitter.name, "1");
    const outcome = (await send(section, fields))?.querySelector("[data-focus]"), now = document.activeElement;
    // A student who has moved on to another box is left to type.
    if (!outcome || (now.matches(BOXES) && now.id !== from.id)) return;
    outcome.focus({ preventScroll: true });
    outcome.scrollIntoView({ block: "center" });
  });

  document.addEventListener("click", ({ target }) => {
    if (target.closest(`${ANSWERS} [data-clear]`)) studentMemory.forget(ADDRESS);
  });

  if (!document.querySelector(ANSWERS)) return;
  setUp(document);
  // A free page gets its verdicts back after a reload by asking again.
  const checked = new URLSearchParams(studentMemory.get(CHECKED));
  if (free && checked.toString()) send(free, checked);
})();
