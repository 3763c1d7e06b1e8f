{% include "style.typ" %}
{% include "marks.typ" %}

#let is-compact = {{ layout }} == "compact"
#let margin = (x: 18mm, top: 23mm, bottom: 18mm)
#set page(margin: margin)

#let answer-box(part) = block(breakable: false, width: 100%, spacing: 7pt, {
  let prompt = block(below: 4pt)[#tag(part.label) #h(1mm) #part.prompt #if part.points != 1 { small[\[#part.points\]] }]
  let answer = spot.with("boxes", part.label)
  let frame = answer(none, width: 100%, height: if part.is_tall { 26mm } else { 12mm }, radius: 2pt, stroke: 0.6pt + soft)
  if part.options.len() > 0 {
    grid(columns: (1fr, 18mm), column-gutter: 5mm, align: (top, bottom), prompt + options(part), frame)
  } else if part.board != none {
    prompt
    align(center, answer(described(part.board.picture, 110mm)))
  } else if part.is_written {
    prompt
    let ruled = block(width: 100%, height: 8mm, stroke: (bottom: 0.4pt + soft))
    answer(above: 0pt, width: 100%, stack(..(ruled,) * if is-compact { 3 } else { 4 }, 2mm))
  } else {
    prompt
    if part.lead == none { frame } else {
      grid(columns: (if is-compact { auto } else { 14mm }, 1fr), align: horizon + right, column-gutter: 2mm, part.lead, frame)
    }
  }
})

// A problem is a list of rows. In the roomy layout, short answers stand on the right of room to work; in the compact
// one they stand three abreast. Choices, sentences and drawings take the full width.
#let rows-of(problem, is-first) = {
  let runs = ()
  for part in problem.parts {
    let is-short = part.options.len() == 0 and not part.is_written and part.board == none
    if is-short and runs.len() > 0 and runs.last().is-short { runs.last().parts.push(part) } else { runs.push((is-short: is-short, parts: (part,))) }
  }
  let heading = pad(top: if is-first { 0pt } else { 8pt }, bottom: 3pt, {
    if not is-first { divider }
    spot("problems", problem.number, width: 100%, statement(problem))
  })
  let row(body, has-room: false) = (body: text(size: 10pt, body), has-room: has-room)
  ((body: heading, has-room: false),)
  for (index, run) in runs.enumerate() {
    let boxes = run.parts.map(answer-box)
    if not run.is-short { (row(pad(left: 8mm, boxes.first())),) } else if is-compact {
      boxes.chunks(3).map(three => row(pad(left: 8mm, grid(columns: (1fr,) * 3, column-gutter: 5mm, align: bottom, ..three))))
    } else {
      (row(grid(columns: (1fr, 62mm), none, boxes.join()), has-room: runs.position(run => run.is-short) == index),)
    }
  }
}

#let gap = 8pt
#let plotting(problem) = if problem.grid != none { text(size: 10pt, small(words.grid)); picture(problem.grid, 92mm) }

// The roomiest way to fill the fewest pages: the height of the room to work, and the greatest share of a page that
// a problem may take and still be kept in one piece.
#let ways = if is-compact { ((0mm, 0.5), (0mm, 0)) } else { ((34mm, 0.8), (26mm, 0.8), (18mm, 0.8), (26mm, 0.3), (18mm, 0.3)) }

#let heights-with(room, rows) = rows.map(row => gap + if row.has-room { calc.max(row.height, room + row.plotting) } else { row.height })

#let pages-taken(problems, start, full, (room, share)) = {
  let (pages, used) = (1, start)
  for rows in problems {
    let heights = heights-with(room, rows)
    let together = if heights.sum() <= share * full { heights.len() } else { 2 }
    for height in (heights.slice(0, together).sum(), ..heights.slice(together)) {
      if used + height > full { pages += 1; used = 0pt }
      used += height
    }
  }
  pages
}

#let questions(paper, top) = context {
  let full = page.height - margin.top - margin.bottom
  let height-of(body) = if body == none { 0pt } else { measure(body, width: page.width - 2 * margin.x).height }
  let problems = paper.problems.enumerate().map(((index, problem)) => rows-of(problem, index == 0).map(row => (
    ..row, height: height-of(row.body), plotting: if row.has-room { height-of(plotting(problem)) },
  )))
  let start = height-of(top)
  let (room, share) = ways.sorted(key: way => pages-taken(problems, start, full, way)).first()
  top
  for (problem, rows) in paper.problems.zip(problems) {
    block(breakable: heights-with(room, rows).sum() > share * full, width: 100%, spacing: gap, for (index, row) in rows.enumerate() {
      block(width: 100%, spacing: gap, sticky: index == 0, breakable: row.height > full / 2, {
        if row.has-room {
          if problem.grid != none { place(dy: room, block(plotting(problem))) }
          grid(columns: (0pt, 1fr), v(room + row.plotting), row.body)
        } else { row.body }
      })
    })
    // Whatever is left of a page is shared out as more room to work.
    if not is-compact { v(1fr) }
  }
}

#for paper in {{ papers }} {
  set page(foreground: page-marks(paper))
  let rule = ({{ instructions }}, {{ rule }}, words.final-answer, if is-compact { words.work-elsewhere })
  let rule = rule.filter(text => text not in ("", none)).join(" ")
  pages-of(paper, questions(paper, {
    masthead(paper)
    block(fill: wash, inset: 7pt, radius: 2pt, width: 100%, below: 12pt, text(size: 10pt, if paper.link == none { rule } else {
      grid(columns: (1fr, 22mm), column-gutter: 4mm, align: horizon,
        [#rule #parbreak() #strong(paper.link.sentence)], picture(paper.link.qr_code, 100%))
    }))
  }))
}
