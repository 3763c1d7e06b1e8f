// Talks SCORM 1.2 to the LMS. Its suspend_data is "stamp|work that was sent|drafts", the drafts only as far as they fit.
import { addClosingCard, answerForms, showPaper } from "./paper.js";

const ROOM = 4096, PAUSE = 3000, RETRY = 10000;  // characters, and milliseconds
const NOT_SAVED = "Your LMS has not saved your latest work. Keep this page open and check your connection: it will keep trying.";

function findApi() {
  for (let frame of [window, window.opener, window.top.opener]) {
    for (; frame; frame = frame.parent === frame ? null : frame.parent) {
      try { if (frame.API) return frame.API; } catch { /* a frame from another host */ }
    }
  }
  return null;
}

function succeeds(call) {
  try { return String(call()) === "true"; } catch { return false; }
}

// Work that the LMS refused is kept in the browser, for the next visit.
const spare = {
  get(name) { try { return JSON.parse(localStorage.getItem(name)); } catch { return null; } },
  set(name, value) { try { if (value) localStorage.setItem(name, JSON.stringify(value)); else localStorage.removeItem(name); } catch { /* denied */ } },
};

class Lesson {
  constructor(api) {
    this.api = api;
    this.isOpen = Boolean(api) && succeeds(() => api.LMSInitialize(""));
    this.learner = this.get("cmi.core.student_id");
    this.counts = this.isOpen && this.get("cmi.core.credit") !== "no-credit" && !/review|browse/.test(this.get("cmi.core.lesson_mode"));
    this.name = `lesson ${settings.stamp} ${this.learner}`;
    this.committed = this.get("cmi.suspend_data");
    // If the LMS's copy has changed since, on another device or by a teacher's reset, then that one stands.
    const kept = spare.get(this.name);
    this.unsent = kept && [kept.over, kept.values["cmi.suspend_data"]].includes(this.committed) ? kept.values : {};
    const [stamp, saved = "", drafts = ""] = (this.unsent["cmi.suspend_data"] ?? this.committed).split("|");
    this.isReplaced = Boolean(stamp) && stamp !== settings.stamp;
    [this.saved, this.drafts] = this.isReplaced ? ["", ""] : [saved, drafts];
  }

  get(element) {
    return this.isOpen ? String(this.api.LMSGetValue(element) ?? "") : "";
  }

  // It follows from who they are, so a learner cannot get other numbers by starting again.
  get variant() {
    let hash = 2166136261;  // FNV-1a
    for (const letter of settings.stamp + this.learner) hash = Math.imul(hash ^ letter.codePointAt(0), 16777619);
    return (hash >>> 8) % settings.variants;
  }

  read() {
    return this.saved;
  }

  write({ saved, percent, isFinished }) {
    this.saved = saved;
    const score = percent === null ? {} : { "cmi.core.score.min": "0", "cmi.core.score.max": "100", "cmi.core.score.raw": String(percent) };
    this.save({ ...score, "cmi.core.lesson_status": isFinished ? "completed" : "incomplete" });
  }

  suspendData() {
    let data = `${settings.stamp}|${this.saved}|`;
    for (const form of answerForms()) {
      for (const [name, text] of new FormData(form)) {
        const sent = form.elements[`was-${name}`]?.value, draft = `${new URLSearchParams({ [name]: text })};`;
        if (sent !== undefined && text.trim() && text.trim() !== sent && data.length + draft.length <= ROOM) data += draft;
      }
    }
    return data;
  }

  restoreDrafts() {
    for (const [name, text] of new URLSearchParams(this.drafts.replaceAll(";", "&"))) {
      const form = answerForms().find((one) => one.elements[`was-${name}`]), box = form?.elements[name];
      if (!box || box.value !== form.elements[`was-${name}`].value) continue;  // this browser has a draft of its own
      box.value = text;
      (box[0] ?? box).dispatchEvent(new Event("input", { bubbles: true }));
    }
  }

  // Returns whether the LMS has everything.
  save(values = {}) {
    if (!this.counts || !this.isOpen) return false;
    const data = this.suspendData(), elapsed = new Date(performance.now()).toISOString().slice(11, 19);
    this.unsent = { ...this.unsent, ...values, "cmi.suspend_data": data };
    const all = Object.entries({ ...this.unsent, "cmi.core.exit": "suspend", "cmi.core.session_time": elapsed });
    const isSet = all.map(([element, value]) => succeeds(() => this.api.LMSSetValue(element, value))).every(Boolean);
    this.hasFailed = !(succeeds(() => this.api.LMSCommit("")) && isSet);
    spare.set(this.name, this.hasFailed && { over: this.committed, values: this.unsent });
    clearTimeout(this.timer);
    if (this.hasFailed) this.saveAfter(RETRY); else [this.committed, this.unsent] = [data, {}];
    this.showState();
    return !this.hasFailed;
  }

  saveAfter(pause) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), pause);
  }

  showState() {
    if (this.hasFailed) showMessage(NOT_SAVED); else document.getElementById("trouble")?.remove();
    const receipt = document.querySelector(".outcome .receipt:first-child");
    if (!receipt) return;
    receipt.dataset.usual ??= receipt.textContent;
    receipt.textContent = this.hasFailed ? NOT_SAVED : this.counts ? receipt.dataset.usual : "Checked, but not recorded.";
    receipt.classList.toggle("error", Boolean(this.hasFailed));
  }

  finish() {
    if (this.isOpen) succeeds(() => this.api.LMSFinish(""));
    this.isOpen = false;
  }
}

export async function openLesson() {
  const lesson = new Lesson(findApi());
  let isShown = false;  // until then there are no boxes to take drafts from
  addEventListener("pagehide", () => { if (isShown) lesson.save(); lesson.finish(); });
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  if (lesson.counts) succeeds(() => lesson.api.LMSSetValue("cmi.core.exit", "suspend"));
  await showPaper(await (await fetch(`papers/${lesson.variant}.txt`)).json(), lesson, lesson.name);
  lesson.restoreDrafts();
  isShown = true;
  document.addEventListener("marked", () => lesson.showState());
  if (lesson.isReplaced) showMessage("Your teacher has changed these problems since your last visit, so you start afresh.", "advice", "replaced");
  if (!lesson.counts) {
    const why = lesson.isOpen ? "Your LMS opened this only to be looked at" : "This page could not reach your LMS";
    return showMessage(`${why}, so nothing that you do here is recorded.`, "advice", "unrecorded");
  }
  const isNew = !lesson.saved && ["", "not attempted"].includes(lesson.get("cmi.core.lesson_status"));
  lesson.save(isNew ? { "cmi.core.lesson_status": "incomplete" } : {});
  document.addEventListener("input", () => lesson.saveAfter(PAUSE));
  document.addEventListener("visibilitychange", () => document.hidden && lesson.save());
  addEventListener("beforeunload", (event) => lesson.isOpen && !lesson.save() && event.preventDefault());
  // Some gradebooks take a score only at the finish, which a browser may cut short while a window is closing.
  addClosingCard("Each problem is recorded when you submit it. When you stop, press this. You can carry on later.", "Save and close", (note) => {
    if (!lesson.save()) return note.replaceChildren(NOT_SAVED);
    lesson.finish();
    document.getElementById("main").replaceChildren(document.querySelector("h1"));
    Object.assign(showMessage("Your work is saved. You can close this window.", ""), { tabIndex: -1 }).focus();
  });
}
