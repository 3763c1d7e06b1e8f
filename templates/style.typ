// The look of every PDF. jinja2 prints each value as Typst data, so users' text is never markup.
#let words = {{ words }}
#let title = {{ title }}
#let accent = rgb("#1d4e89")
#let soft = rgb("#56607a")
#let wash = rgb("#f1f5fa")
#let hairline = 0.4pt + rgb("#b5c0d0")
#let tones = (correct: rgb("#1a6b3c"), follow-through: rgb("#1a6b3c"), imprecise: rgb("#8a5200"),
  unreadable: rgb("#8a5200"), incorrect: rgb("#b02a2a"), blank: soft, awaiting: soft)

#set document(title: title, date: none)
#set page(paper: {{ "us-letter" if paper_size == "letter" else "a4" }}, margin: (x: 18mm, top: 16mm, bottom: 18mm))
#set text(font: {{ typefaces }}, size: 11pt, fill: rgb("#1c2330"))
#set par(spacing: 0.8em)
#show heading: set text(fill: accent)

#let small(body) = text(size: 0.85em, fill: soft, body)
#let shown(maths) = $display(#maths.body)$
#let tag(label) = text(fill: accent, weight: "bold", label)
#let who(paper) = if paper.id == "" { paper.name } else if paper.name == "" [#words.id #paper.id] else [#paper.name (#paper.id)]

// One student's pages. The heading is the bookmark at which the file is split.
#let pages-of(paper, body) = {
  set page(footer: small[#title · #who(paper) #h(1fr) #words.page #context counter(page).display()])
  counter(page).update(1)
  place(hide(heading(paper.id)))
  body
}

#let masthead(paper, label: none, score: none) = {
  let field(name, value) = [#small(name) \ #text(size: 1.1em, value)]
  let blank(width) = box(width: width, height: 1em, stroke: (bottom: 0.5pt + soft))
  block(below: 10pt, text(size: 19pt, weight: "bold", fill: accent)[#title#if paper.version != "" [ · #paper.version]#if label != none [ · #label]])
  grid(columns: (1fr, auto, auto), column-gutter: 9mm,
    field(words.name, if paper.name == "" { blank(75mm) } else { paper.name }),
    field(words.id, paper.id),
    field(words.score, [#if score == none { blank(12mm) } else { strong[#score] } / #paper.points #if paper.awaiting != "" { words.so-far }]))
  block(above: 8pt, line(length: 100%, stroke: 1.2pt + accent))
}

#let data-table(rows) = align(center, table(
  columns: rows.first().cells.len() + 1,
  align: (x, y) => horizon + if x == 0 { left } else { center },
  inset: (x: 7pt, y: 4pt),
  fill: (x, y) => if x == 0 { wash },
  stroke: (x, y) => (left: if x > 0 { hairline }, top: if y == 0 { 0.8pt } else { hairline }, bottom: 0.8pt),
  ..rows.map(row => (
    (row.heading, row.symbol).filter(piece => piece not in ("", none)).join(", "), ..row.cells,
  )).flatten(),
))

#let picture(svg, width) = image(bytes(svg), format: "svg", width: width)

// The description is there for a screen reader, and does not print.
#let described(shown, width) = box(width: width, {
  place(text(size: 2pt, fill: rgb(0, 0, 0, 0), shown.description))
  picture(shown.plot, 100%)
})

#let statement(problem, with-data: true) = {
  grid(columns: (8mm, 1fr, auto), column-gutter: (0pt, 5mm),
    box(fill: accent, radius: 2pt, width: 5.6mm, outset: (y: 3pt), align(center, text(fill: white, weight: "bold", problem.number))),
    problem.text, small(problem.points))
  if with-data { for rows in problem.tables { data-table(rows) } }
  if problem.pictures.len() > 0 {
    let plot-width = if problem.steps.len() > 0 { 62mm } else { 84mm }
    align(center, grid(columns: problem.pictures.len(), column-gutter: 5mm, row-gutter: 2pt,
      ..problem.pictures.map(one => small(one.title)), ..problem.pictures.map(one => described(one, plot-width))))
  }
  if problem.stated.len() > 0 { align(center, problem.stated.map(fact => box(shown(fact))).join(h(8mm))) }
}

#let options(part) = for (letter, words) in part.options {
  block(above: 5pt, below: 5pt, grid(columns: (7mm, 5mm, 1fr), none, strong(letter), words))
}

#let working-table(work) = {
  let has-totals = work.totals.len() > 0
  let lead(cell) = if has-totals { (cell,) } else { () }
  table(
    columns: work.headers.len() + int(has-totals), align: right, inset: (x: 6pt, y: 3.5pt), stroke: none,
    fill: (x, y) => if y == 2 { wash },
    table.hline(stroke: 0.8pt), ..lead(none), ..work.headers, table.hline(stroke: 0.4pt),
    // One cell a column: a cell for each number takes three times as long to lay out.
    ..lead(none), ..array.zip(..work.rows).map(column => par(leading: 0.5em, column.join("\n"))),
    ..if has-totals { (table.hline(stroke: 0.4pt), $Sigma$, ..work.totals.map(strong)) },
    table.hline(stroke: 0.8pt),
  )
}

#let result-line(result) = {
  result.pieces.map(piece => box(inset: (y: 2pt), shown(piece))).join(" ")
  result.words
  if result.label != "" { h(2mm); text(size: 0.8em, tag[(#result.label)]) }
}

// The first table sits beside the plot, and the rest of the working below them.
#let solution(problem) = {
  set text(size: 10pt)
  let step(one) = {
    if one.note != "" { block(sticky: true, above: 11pt, below: 7pt, text(fill: soft, one.note)) }
    if one.table != none { block(breakable: false, working-table(one.table)) }
    if one.table != none and one.results.all(result => result.pieces.len() == 1) {
      one.results.map(result => box(result-line(result))).join(h(4mm))
    } else {
      for result in one.results { block(above: 9pt, below: 11pt, breakable: false, result-line(result)) }
    }
  }
  let steps = problem.steps
  if problem.plot != none {
    let first-table = steps.position(one => one.table != none)
    let beside = if first-table == none { 1 } else { first-table + 1 }
    // A grid would lay out each side twice, once to measure it.
    block(breakable: false, stack(dir: ltr, spacing: 4mm,
      block(width: 100% - 66mm, steps.slice(0, beside).map(step).join()),
      block(width: 62mm, { picture(problem.plot, 100%); if problem.own_line_note != "" { small(problem.own_line_note) } })))
    steps = steps.slice(beside)
  }
  steps.map(step).join()
}

#let divider = block(above: 10pt, below: 12pt, line(length: 100%, stroke: hairline))
