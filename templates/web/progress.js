// A student's own progress in practice, and the front page's view of it. None of it leaves the browser.
"use strict";

(() => {
  const MOST_RECENT = 100;  // problems whose work is kept

  // `recent` has each problem's address and its best result, the latest last.
  const progress = () => ({ topics: {}, recent: [], ...studentMemory.get("progress") });

  // A problem counts once as tried and once as solved, however often it is checked or reloaded.
  document.addEventListener("marked", ({ target: { dataset } }) => {
    if (!dataset.topic) return;
    const { topics, recent } = progress(), address = location.pathname + location.search;
    const before = recent.find((one) => one.address === address)?.result;
    const result = before === "solved" ? before : dataset.result || before;
    const counts = topics[dataset.topic] ??= { tried: 0, solved: 0 };
    if (result && !before) counts.tried += 1;
    if (result === "solved" && before !== result) counts.solved += 1;
    const kept = [...recent.filter((one) => one.address !== address), { address, result, topic: dataset.topic, isOver: "over" in dataset }];
    for (const old of kept.slice(0, -MOST_RECENT)) studentMemory.forget(old.address);
    studentMemory.set("progress", { topics, recent: kept.slice(-MOST_RECENT) });
  });

  const form = document.querySelector("form#topics");
  if (!form) return;
  const tiles = [...form.querySelectorAll(".topic")], titleOf = (tile) => tile.querySelector("b").textContent;
  const [start, resume, forget, summary] = ["start", "resume", "forget", "progress"].map((id) => document.getElementById(id));
  const forgetLabel = forget.textContent;

  function show() {
    const { topics, recent } = progress(), last = recent.at(-1);
    for (const tile of tiles) {
      const { tried = 0, solved = 0 } = topics[tile.value] || {};
      tile.classList.toggle("solved", solved > 0);
      tile.querySelector("em").textContent = tried ? `${solved} solved of ${tried} tried` : "";
    }
    const left = tiles.filter((tile) => !tile.matches(".solved")), next = left[0] || tiles[0], done = tiles.length - left.length;
    start.value = next.value;
    start.textContent = done ? `Next: ${titleOf(next)}` : "Start";
    const unfinished = last && !last.isOver && tiles.find((tile) => tile.value === last.topic);
    resume.hidden = !unfinished;
    if (unfinished) Object.assign(resume, { href: last.address, textContent: `Carry on: ${titleOf(unfinished)}` });
    summary.hidden = forget.hidden = !last;
    summary.querySelector("b").textContent = `${done} of ${tiles.length} topics solved.`;
    Object.assign(summary.querySelector("progress"), { max: tiles.length, value: done });
    forget.textContent = forgetLabel;
  }

  forget.addEventListener("click", ({ detail: clicks }) => {
    if (forget.textContent === forgetLabel) forget.textContent = "Press again to forget it all";
    else if (clicks < 2) {
      for (const { address } of progress().recent) studentMemory.forget(address);
      studentMemory.set("progress", {});
      show();
    }
  });

  for (const [name, value] of Object.entries(studentMemory.get("preferences"))) form.elements[name].value = value;
  form.addEventListener("change", () => studentMemory.set("preferences", Object.fromEntries(new FormData(form))));
  addEventListener("pageshow", show);
  show();
})();
