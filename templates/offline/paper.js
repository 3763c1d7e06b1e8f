// A student's own paper with no server: showing it, keeping their work, and opening it by its code.

// `store` has read(), which gives the saved work as text, and write(reply), which keeps a reply's.
export async function showPaper({ html, task }, store, owner) {
  marker.prepare(task);
  const ask = (fields) => marker.ask(task, { fields, saved: store.read() });
  const page = new DOMParser().parseFromString(store.read() ? (await ask({})).text : html, "text/html");
  document.title = page.title;
  document.getElementById("main").replaceChildren(...page.getElementById("main").childNodes);
  // One at a time, so that each problem that is sent adds to the work that the one before it saved.
  let latest = Promise.resolve();
  globalThis.askGrader = (fields) => latest = latest.catch(() => {}).then(async () => {
    const reply = await ask(Object.fromEntries(fields));
    if (reply.status === 200 && reply.saved) store.write(reply);
    return reply;
  });
  await runSiteScript(owner);
}

export const answerForms = () => [...document.querySelectorAll("form[data-answers]")];

// A card at the end of the paper, with one button.
export function addClosingCard(text, label, press) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const card = make("div", { className: "card" }), note = make("p", { textContent: text, role: "status" });
  card.append(note, make("button", { type: "button", textContent: label, onclick: () => press(note) }));
  document.getElementById("main").append(card);
}

// Undoes locking.py. Resolves to the paper, or to a sentence that says why not.
async function unlock(typed) {
  if (!crypto.subtle) return "A paper opens only at an address that starts with https://. Try that, or tell your teacher.";
  const { salt, rounds, lookalikes, unknown } = settings.lock, bytes = (text) => new TextEncoder().encode(text);
  const code = typed.toUpperCase().replace(/[^0-9A-Z]/g, "").replace(/./g, (letter) => lookalikes[letter] ?? letter);
  if (!code) return unknown;
  const password = await crypto.subtle.importKey("raw", bytes(code), "PBKDF2", false, ["deriveBits"]);
  const stretched = await crypto.subtle.deriveBits({ name: "PBKDF2", hash: "SHA-512", salt: bytes(salt), iterations: rounds }, password, 384);
  const name = Array.from(new Uint8Array(stretched, 32), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const response = await fetch(`papers/${name}.bin`, { cache: "no-cache" }).catch(() => null);
  if (!response || response.status >= 500) return "The site did not answer. Check your connection, and try again.";
  const key = await crypto.subtle.importKey("raw", stretched.slice(0, 32), "AES-GCM", false, ["decrypt"]);
  const content = await response.arrayBuffer();
  // A host may send a page of its own for a file that is not there, so only decrypting shows that the code is right.
  const opened = await crypto.subtle.decrypt({ name: "AES-GCM", iv: content.slice(0, 12) }, key, content.slice(12)).catch(() => null);
  return opened ? { ...JSON.parse(new TextDecoder().decode(opened)), code, name } : unknown;
}

export async function enterCode(form) {
  const box = form.elements.code, paper = await unlock(box.value);
  if (paper.code) return location.assign(`${form.action}?code=${paper.code}`);
  form.append(showMessage(paper, "error", "code-error"));
  Object.assign(box, { ariaInvalid: "true" }).setAttribute("aria-describedby", "code-error");
  box.focus();
}

export async function openByCode() {
  const paper = await unlock(new URLSearchParams(location.search).get("code") ?? "");
  if (!paper.code) {
    document.querySelector("#main .card p").replaceChildren(Object.assign(document.createElement("a"), { href: "index.html", textContent: "Enter your code" }));
    return showMessage(paper);
  }
  const name = `paper ${paper.name}`;
  let spare = "";  // for a browser that keeps nothing
  await showPaper(paper, {
    read() {
      try { return spare || (localStorage.getItem(name) ?? ""); } catch { return ""; }
    },
    write({ saved }) {
      try { localStorage.setItem(name, saved); spare = ""; } catch {
        spare = saved;
        showMessage("This browser will not keep your work. Save your answers as a file before you close this page.", "advice");
      }
    },
  }, name);
  const advice = "Your work is kept only in this browser, and your teacher cannot see it. To hand it in, save it as a file and send them that.";
  document.querySelector("#main .rule")?.append(" To hand in your answers, save them as a file at the end of this page.");
  addClosingCard(advice, "Save my answers as a file", (note) => saveAnswers(paper.fileName).then(
    () => { note.textContent = `Saved as ${paper.fileName}, with every answer on this page. Send that file to your teacher.`; },
    () => { note.textContent = "The file could not be made. Check your connection, and try again."; },
  ));
}

async function saveAnswers(fileName) {
  const now = new Date(), clock = new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 19);
  const { text } = await askGrader([...answerForms().flatMap((form) => [...new FormData(form)]), ["save", clock]]);
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([text], { type: "text/csv" })), download: fileName }).click();
}
