// What a student's browser keeps: drafts, the last check of a practice problem, and progress.
"use strict";

const studentMemory = {
  // A frame in an LMS may be denied storage, but its history entry still survives a reload.
  get(name) {
    const spare = history.state?.[name];
    try { return spare || JSON.parse(localStorage.getItem(name)) || {}; } catch { return {}; }
  },

  set(name, values) {
    try {
      if (Object.keys(values).length) localStorage.setItem(name, JSON.stringify(values)); else localStorage.removeItem(name);
      if (history.state?.[name]) history.replaceState({ ...history.state, [name]: null }, "");
    } catch { history.replaceState({ ...history.state, [name]: values }, ""); }
  },

  // The work on the page at this address.
  forget(address) {
    for (const name of ["draft", "checked"]) this.set(`${name} ${address}`, {});
  },
};
