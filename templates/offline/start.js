// Starts a page that has no server: its requests go to the marker in worker.js. Then it runs the site's own script.
"use strict";

const settings = JSON.parse(document.getElementById("settings").textContent);
const siteFolder = new URL(".", location.href).pathname;

// The worker starts with the first request, and again after a failure, such as a download that broke off.
const marker = {
  worker: null,
  waiting: new Map(),
  count: 0,

  start() {
    this.worker = new Worker("worker.js", { type: "module" });
    this.worker.onmessage = ({ data: { id, reply, error, isFatal } }) => {
      if (isFatal) return this.fail(error);
      if (error) console.error(error);
      this.waiting.get(id)?.[error ? "reject" : "resolve"](error ? new Error(error) : reply);
      this.waiting.delete(id);
    };
    this.worker.onerror = () => this.fail("worker.js did not load");
  },

  fail(cause) {
    console.error(cause);
    this.worker?.terminate();
    this.worker = null;
    for (const { reject } of this.waiting.values()) reject(new Error(cause));
    this.waiting.clear();
  },

  // With no request, it only gets ready for the task.
  ask(task, request) {
    if (!this.worker) this.start();
    return new Promise((resolve, reject) => {
      this.waiting.set(++this.count, { resolve, reject });
      this.worker.postMessage({ id: this.count, task, request });
    });
  },

  prepare(task) {
    this.ask(task).then(() => { document.documentElement.dataset.marker = "ready"; }, () => {});
  },
};

function showMessage(text, tone = "error", id = "trouble") {
  const message = document.getElementById(id) ?? Object.assign(document.createElement("p"), { id, role: "alert" });
  Object.assign(message, { className: `message ${tone}`, textContent: text });
  document.getElementById("main").prepend(message);
  return message;
}

// `owner` keeps this site's drafts and progress, or this student's, apart from any other's in the same browser.
function runSiteScript(owner) {
  document.documentElement.dataset.owner = `${owner} `;
  const script = document.head.appendChild(Object.assign(document.createElement("script"), { src: "site.js" }));
  return new Promise((resolve, reject) => Object.assign(script, { onload: resolve, onerror: () => reject(new Error("site.js")) }));
}

// Any of the topic's variants that has not been started; or, once all have, the one from longest ago, made blank.
function openAnother() {
  const query = new URLSearchParams(location.search), topic = query.get("kind");
  if (!Object.hasOwn(settings.counts, topic)) return location.replace("index.html");
  const address = (ticket) => `${siteFolder}practice-${topic}-${ticket}.html`;
  const all = Array.from({ length: settings.counts[topic] }, (_, place) => address(place + 1));
  const others = all.length > 1 ? all.filter((one) => one !== address(query.get("after"))) : all;
  const seen = (studentMemory.get("opened")[topic] ?? []).filter((one) => others.includes(one));
  const fresh = others.filter((one) => !seen.includes(one));
  const next = fresh[Math.floor(Math.random() * fresh.length)] ?? seen[0];
  const earlier = (studentMemory.get("opened")[topic] ?? []).filter((one) => one !== next);
  studentMemory.set("opened", { ...studentMemory.get("opened"), [topic]: [...earlier, next] });
  for (const one of [next, next.replace(/\.html$/, "")]) studentMemory.forget(one);  // some hosts drop the ending
  location.replace(next);
}

async function start() {
  // No form can be posted to a static host, even before site.js has come to take it over.
  document.addEventListener("submit", (event) => event.target.method === "post" && event.preventDefault());
  if (location.protocol === "file:") {
    showMessage("A browser marks answers only on a page that comes from a web host. Put this folder on one, or run: python -m http.server");
  } else if (settings.variants) {
    await (await import("./scorm.js")).openLesson();
  } else if (settings.isPaper) {
    await (await import("./paper.js")).openByCode();
  } else {
    if (settings.task) {
      marker.prepare(settings.task);
      globalThis.askGrader = (fields) => marker.ask(settings.task, { fields: Object.fromEntries(fields) });
    }
    document.getElementById("code")?.form.addEventListener("submit", async ({ target }) => (await import("./paper.js")).enterCode(target));
    await runSiteScript(siteFolder + settings.stamp);
    if (settings.counts) openAnother();
  }
}

start().catch((error) => {
  console.error(error);
  showMessage("This page did not load. Check your connection, then reload it. Your saved work is not lost.");
});
