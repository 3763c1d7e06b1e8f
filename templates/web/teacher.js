// The teacher's pages work without this script. It adds progress, local times and quicker checks.
{
  for (const time of document.querySelectorAll("time[datetime]")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }

  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  for (const input of document.querySelectorAll("[data-browser-zone]")) {
    const isListed = !input.options || [...input.options].some((option) => option.value === zone);
    if (isListed && !input.form.querySelector("[role=alert]")) input.value = zone;
  }

  const refusal = document.querySelector("[role=alert][autofocus]");
  for (let fold = refusal; (fold = fold?.parentElement.closest("details")); ) fold.open = true;
  refusal?.focus();

  let hasTyped = false;
  document.addEventListener("input", ({ target }) => {
    hasTyped = true;
    const most = target.type === "file" && target.form.dataset.mostBytes;
    if (!most) return;
    const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
    target.setCustomValidity(size > most ? `That is ${Math.ceil(size / 1e6)} MB. The limit is ${most / 1e6} MB at a time.` : "");
    target.reportValidity();
  });

  for (const button of document.querySelectorAll("[data-ticks]")) {
    button.hidden = false;
    button.onclick = () => document.getElementsByName(button.dataset.ticks).forEach((box) => (box.checked = true));
  }

  // In the grid of scores, Enter moves along the row and on to the next student, and the arrows up and down.
  const grid = document.getElementById("grid");
  if (grid) {
    const typable = "input:not([type=hidden])", boxes = [...grid.querySelectorAll(typable)];
    grid.onkeydown = (event) => {
      const place = boxes.indexOf(event.target), step = { ArrowUp: -1, ArrowDown: 1, Enter: event.shiftKey ? -1 : 1 }[event.key];
      if (place < 0 || !step) return;
      event.preventDefault();
      const cell = event.target.parentElement, row = cell.closest("table").rows[cell.parentElement.rowIndex + step];
      const next = event.key !== "Enter" ? row?.cells[cell.cellIndex]?.querySelector(typable)
        : boxes[Math.max(0, place + step)] ?? grid.querySelector("button:last-child");
      next?.focus();
      next?.select?.();
    };
    grid.oninput = () => (window.onbeforeunload = (event) => event.preventDefault());
    grid.onsubmit = () => { window.onbeforeunload = null; };
  }

  // Shows a job's progress, and then what came of it. A page in which something was typed is not reloaded.
  const watch = async (pause) => {
    const busy = document.getElementById("busy");
    if (!busy) return;
    await new Promise((resume) => setTimeout(resume, pause));
    try {
      const response = await fetch(busy.dataset.busy);
      if (response.status === 204) return hasTyped ? busy.replaceChildren("That is done. Reload the page to see it.") : location.reload();
      if (response.ok && !response.redirected) busy.innerHTML = await response.text();
    } catch { /* The site may be restarting. */ }
    watch(Math.min(2 * pause, 1000));
  };
  watch(150);

  if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") document.querySelector("[data-starts]")?.click();
}
