// Sends the builder's form as it is typed, and takes from the reply the sheet and the faults, never the controls.
if (document.querySelector(".builder")) {
  const editor = document.getElementById("editor"), sheet = document.getElementById("sheet"), unsent = document.getElementById("unsent");
  let edits = 0, sent = 0, timer, queue = Promise.resolve(), running = 0, isLeaving = false;

  const send = async () => {
    const token = document.cookie.match(/\bcsrftoken=(\w+)/)?.[1];  // signing in again, in another tab, changes it
    if (token) for (const input of document.getElementsByName("csrfmiddlewaretoken")) input.value = token;
    const upTo = edits, body = new FormData(editor);
    body.delete("file");
    try {
      const reply = await fetch(editor.action, { method: "POST", body });
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      if (!page.querySelector(".builder")) throw new Error("not the builder");
      for (const region of document.querySelectorAll("[data-live]")) {
        const fresh = page.getElementById(region.id);
        if (fresh && fresh.innerHTML !== region.innerHTML) region.replaceChildren(...fresh.childNodes);
      }
      sent = upTo;
      unsent.hidden = true;
      document.querySelector(".finish form [role=alert]")?.remove();  // it was about an earlier draft
      fillIn();
    } catch {
      unsent.hidden = false;
    }
    sheet.ariaBusy = --running > 0;
  };
  const update = () => {
    clearTimeout(timer);
    sheet.ariaBusy = ++running > 0;
    return (queue = queue.then(send));
  };
  const soon = () => { clearTimeout(timer); timer = setTimeout(update, 350); };
  const fillIn = () => sheet.querySelector("[data-waiting]") && soon();

  editor.addEventListener("input", ({ target }) => { if (!("inert" in target.dataset)) { edits++; soon(); } });
  // A button waits for what was typed before it, so that what is issued is what the sheet shows.
  document.querySelector(".builder").addEventListener("submit", async (event) => {
    const { target: form, submitter } = event;
    if (isLeaving) return;
    event.preventDefault();
    if (form === editor && !submitter?.name) return update();
    await queue;
    if (sent < edits) await update();
    if (sent < edits) return;
    clearTimeout(timer);
    setTimeout(() => {
      isLeaving = true;
      form.requestSubmit(submitter);
      isLeaving = false;
    });
  });
  addEventListener("beforeunload", (event) => { if (sent < edits) event.preventDefault(); });
  const answers = document.getElementById("with-answers");
  answers.checked = sessionStorage.withAnswers === "true";
  answers.addEventListener("change", () => { sessionStorage.withAnswers = answers.checked; });
  sheet.scrollTop = (sheet.querySelector(".editing")?.offsetTop ?? 0) - 8;
  fillIn();
}
