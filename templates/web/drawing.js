// The line that a student draws: a handle at each end of the data, which fills the part's input with two points.
// The page knows only the points and the grid. student.js calls setUpBoards.
"use strict";

const PLOT = { width: 300, height: 220 };  // the viewBox of plot.svg

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function addShape(parent, tag, attributes) {
  return parent.appendChild(setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes));
}

function setUpBoard(board) {
  const { x, y, nudge, variable, points } = JSON.parse(board.dataset.board);
  const input = document.getElementById(board.dataset.input), layers = board.querySelector(".layers");
  const total = board.querySelector(".squares");
  const place = (scale, value) => scale.start + (value - scale.low) * (scale.end - scale.start) / (scale.high - scale.low);
  const tidy = (value) => Number(value.toPrecision(12));
  const onGrid = (height) => Math.min(y.high, Math.max(y.low, height));
  const snapped = (height) => tidy(Math.round(onGrid(height) / nudge) * nudge);
  const ends = [Math.min, Math.max].map((pick) => pick(...points.map(([across]) => across)));
  const resting = () => ends.map(() => snapped(y.low + y.step / 2));
  let heights = resting();

  const drawing = addShape(layers, "svg", { class: "drawing", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, "aria-hidden": true });
  const size = { width: x.end - x.start, height: y.start - y.end };
  const frame = addShape(drawing, "svg", { x: x.start, y: y.end, ...size, viewBox: `${x.start} ${y.end} ${size.width} ${size.height}` });
  const squares = total ? points.map(() => addShape(frame, "rect", { class: "square" })) : [];
  const stroke = addShape(frame, "line", { class: "stroke", x1: x.start, x2: x.end });
  const handles = ends.map((end) => layers.appendChild(setAttributes(document.createElement("div"), {
    class: "handle", role: "slider", tabindex: 0, "aria-orientation": "vertical",
    "aria-label": `${board.dataset.handle} ${variable} = ${end}`, "aria-valuemin": tidy(y.low), "aria-valuemax": tidy(y.high),
  })));

  function draw() {
    const heightAt = (across) => heights[0] + (heights[1] - heights[0]) * (across - ends[0]) / (ends[1] - ends[0]);
    const isDrawn = input.value.trim() !== "";
    board.classList.toggle("untouched", !isDrawn);
    setAttributes(stroke, { y1: place(y, heightAt(x.low)), y2: place(y, heightAt(x.high)) });
    const sum = points.reduce((sofar, [across, up]) => sofar + (up - heightAt(across)) ** 2, 0);
    const sumText = isDrawn ? Number(sum.toPrecision(4)).toString() : "–";
    if (total) total.querySelector("b").textContent = sumText;
    handles.forEach((handle, end) => {
      handle.style.left = `${100 * place(x, ends[end]) / PLOT.width}%`;
      handle.style.top = `${100 * place(y, onGrid(heights[end])) / PLOT.height}%`;
      const spoken = tidy(heights[end]) + (total && isDrawn ? `. ${total.textContent}` : "");
      setAttributes(handle, { "aria-valuenow": tidy(onGrid(heights[end])), "aria-valuetext": spoken });
    });
    squares.forEach((square, row) => {
      const [across, up] = points[row], from = place(y, up), to = place(y, heightAt(across));
      const side = isDrawn ? Math.abs(to - from) : 0, isLeft = (to > from) === (heights[1] > heights[0]);
      setAttributes(square, { x: place(x, across) - (isLeft ? side : 0), y: Math.min(from, to), width: side, height: side });
    });
  }

  function move(end, height) {
    heights[end] = snapped(height);
    input.value = ends.map((across, at) => `(${across}, ${tidy(heights[at])})`).join(", ");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  handles.forEach((handle, end) => {
    let grip = 0;  // so that a handle does not jump to the finger
    const heightOf = ({ clientY }) => {
      const box = layers.getBoundingClientRect(), down = (clientY - box.top) * PLOT.height / box.height;
      return y.low + (down - y.start) * (y.high - y.low) / (y.end - y.start);
    };
    handle.addEventListener("pointerdown", (event) => {
      grip = onGrid(heights[end]) - heightOf(event);
      handle.setPointerCapture(event.pointerId);
    });
    handle.addEventListener("pointermove", (event) => {
      const height = heightOf(event) + grip;
      if (handle.hasPointerCapture(event.pointerId) && snapped(height) !== heights[end]) move(end, height);
    });
    handle.addEventListener("keydown", (event) => {
      const rise = { ArrowUp: nudge, ArrowRight: nudge, ArrowDown: -nudge, ArrowLeft: -nudge,
        PageUp: y.step, PageDown: -y.step, Home: -Infinity, End: Infinity }[event.key];
      if (!rise) return;
      event.preventDefault();
      move(end, onGrid(heights[end]) + rise);
    });
  });

  input.addEventListener("input", () => {
    if (!input.value.trim()) heights = resting();
    draw();
  });
  input.addEventListener("reading", ({ detail: { line } }) => {
    if (line) heights = ends.map((across) => Number((line[0] * across + line[1]).toFixed(Math.min(20, Math.max(0, 3 - Math.floor(Math.log10(nudge)))))));
    draw();
  });
  for (const extra of board.querySelectorAll("[hidden]")) extra.hidden = false;
  draw();
}

function setUpBoards(root) {
  root.querySelectorAll("[data-board]").forEach(setUpBoard);
}
