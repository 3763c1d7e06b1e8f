// What a student's browser keeps: drafts, the last check of a practice problem, and progress.
"use strict";

const studentMemory = {
  // Sites with no server can share a host, and their students a page, so each says whose memory this is.
  owner: document.documentElement.dataset.owner ?? "",

  // A frame in an LMS may be denied storage, but its history entry still survives a reload.
  get(name) {
    const spare = history.state?.[name];
    try { return spare || JSON.parse(localStorage.getItem(this.owner + name)) || {}; } catch { return {}; }
  },

  set(name, values) {
    try {
      if (Object.keys(values).length) localStorage.setItem(this.owner + name, JSON.stringify(values)); else localStorage.removeItem(this.owner + name);
      if (history.state?.[name]) history.replaceState({ ...history.state, [name]: null }, "");
    } catch { history.replaceState({ ...history.state, [name]: values }, ""); }
  },

  // The work on the page at this address.
  forget(address) {
    for (const name of ["draft", "checked"]) this.set(`${name} ${address}`, {});
  },
};
