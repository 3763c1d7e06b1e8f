// What lets a printed page be scanned. grader/documents/codes.py makes the patterns.

// Leaves two corners of `body` for grader/documents/boxes.py to find: spot("boxes", "1a", rect()).
#let spot(group, name, body, ..options) = block(breakable: false, ..options, {
  place(top + left, [#metadata((group, name))<spot>])
  body
  place(bottom + right, [#metadata((group, name))<spot>])
})

#let pattern(rows, cell) = {
  let side = rows.len()
  let runs = for (y, row) in rows.enumerate() {
    for run in str(row + 1.bit-lshift(side), base: 2).slice(1).matches(regex("1+")) {
      "M" + str(run.start) + " " + str(y) + "H" + str(run.end) + "v1H" + str(run.start) + "z"
    }
  }
  let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 " + str(side) + " " + str(side) + "'><path d='" + runs + "'/></svg>"
  image(bytes(svg), format: "svg", width: side * cell)
}

// Printers and copiers lose up to 6.4 mm at each edge. The code needs a top margin of 23 mm.
#let corner-marks = for (index, (corner, rows)) in (top + left, top + right, bottom + right, bottom + left).zip({{ corner_marks }}).enumerate() {
  place(corner, pad(8mm, spot("marks", str(index), pattern(rows, 1.1mm))))
}

#let page-marks(paper) = {
  corner-marks
  place(top + center, dy: 8mm, spot("marks", "code", context {
    let (number, rows) = (counter(page).get().first(), paper.code)
    for (bit, flips) in {{ page_flips }}.enumerate() {
      if calc.odd(number.bit-rshift(bit)) { rows = rows.zip(flips).map(((row, flip)) => row.bit-xor(flip)) }
    }
    pattern(rows, 0.6mm)
  }))
}
