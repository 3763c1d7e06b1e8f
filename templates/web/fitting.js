// Shrinks a table or a formula that is wider than the screen, so that none of it is out of sight.
"use strict";

(() => {
  const SMALLEST = 0.55;  // beyond this it scrolls

  function fit() {
    for (const wide of document.querySelectorAll(".problem :is(.data, .working, .stated math)")) {
      wide.style.zoom = "";
      const room = wide.parentElement.clientWidth, width = Math.max(wide.scrollWidth, wide.getBoundingClientRect().width);
      if (room && width > room) wide.style.zoom = Math.max(SMALLEST, 0.97 * room / width);
    }
  }

  for (const change of ["load", "resize", "marked"]) addEventListener(change, fit);
  fit();
})();
