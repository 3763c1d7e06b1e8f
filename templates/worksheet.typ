{% include "style.typ" %}
{% include "marks.typ" %}

#let is-compact = {{ layout }} == "compact"
#set page(margin: (x: 18mm, top: 23mm, bottom: 18mm))

#let answer-box(part, lead-width) = block(breakable: false, width: 100%, spacing: 7pt, {
  let prompt = block(below: 4pt)[#tag(part.label) #h(1mm) #part.prompt #if part.points != 1 { small[\[#part.points\]] }]
  let answer = spot.with("boxes", part.label)
  let frame = answer(none, width: 100%, height: if part.is_tall { 26mm } else { 12mm }, radius: 2pt, stroke: 0.7pt + soft)
  if part.options.len() > 0 {
    grid(columns: (1fr, 18mm), column-gutter: 5mm, align: (top, bottom), prompt + options(part), frame)
  } else if part.board != none {
    prompt
    align(center, answer(described(part.board.picture, 110mm)))
  } else if part.is_written {
    prompt
    let ruled = block(width: 100%, height: 8mm, stroke: (bottom: 0.7pt + soft))
    answer(above: 0pt, width: 100%, stack(..(ruled,) * if is-compact { 3 } else { 4 }, 2mm))
  } else {
    prompt
    if part.lead == none { frame } else {
      grid(columns: (lead-width, 1fr), align: horizon + right, column-gutter: 2mm, part.lead, frame)
    }
  }
})

#let abreast(count, boxes) = grid(columns: (1fr,) * count, column-gutter: 5mm, row-gutter: 8pt, align: bottom, ..boxes)

// In the roomy layout, short answers stand on the right of room to work; in the compact one they stand three abreast.
// Choices, sentences and drawings take the full width.
#let answers(problem, is-tight) = {
  set text(size: 10pt)
  set block(spacing: 8pt)
  let runs = ()
  for part in problem.parts {
    let is-short = part.options.len() == 0 and not part.is_written and part.board == none
    if runs.len() > 0 and runs.last().first() == is-short { runs.last().last().push(part) } else { runs.push((is-short, (part,))) }
  }
  let room = if problem.grid == none { v(if is-tight { 20mm } else { 34mm }) } else {
    v(if is-tight { 20mm } else { 44mm })
    block(breakable: false, { small(words.grid); picture(problem.grid, 92mm) })
  }
  for (index, (is-short, parts)) in runs.enumerate() {
    let is-paired = is-tight and parts.len() > 2 and problem.grid == none
    let boxes = parts.map(part => answer-box(part, if is-compact or is-paired { auto } else { 14mm }))
    if not is-short { pad(left: 8mm, boxes.join()) } else if is-compact { pad(left: 8mm, abreast(3, boxes)) } else {
      let beside = if runs.position(run => run.first()) == index { room }
      if is-paired {
        grid(columns: (1fr, 112mm), beside, abreast(2, boxes))
      } else { grid(columns: (1fr, 62mm), column-gutter: 5mm, beside, boxes.join()) }
    }
  }
}

// A question stays on one page, unless it may be too long for one, or the paper is set tight.
#let question(problem, is-first, is-tight) = {
  let is-long = problem.pictures.len() > 0 or problem.parts.len() > 6 or problem.parts.any(part => part.is_written or part.is_tall or part.board != none)
  block(breakable: is-long or is-tight and problem.parts.len() > 2, width: 100%, spacing: 0pt, {
    block(breakable: false, sticky: true, below: 11pt, inset: (top: if is-first { 0pt } else { 10pt }), {
      if not is-first { divider }
      spot("problems", problem.number, width: 100%, statement(problem))
    })
    answers(problem, is-tight)
  })
}

// A paper that leaves much of a page empty is tried tight, and stays so if that saves a page. Typst lays a document
// out until it settles, so each problem's <end> carries what was tried to the next pass. Measuring takes longer.
#let questions(paper) = context {
  let ends = query(<end>).filter(end => end.value.code == paper.code)
  let tried = if ends == () { (code: paper.code, is-tight: false, roomy-pages: none) } else { ends.first().value }
  let lowest = ends.map(end => (str(end.location().page()), end.location().position().y)).to-dict()
  let pages = if ends == () { 0 } else { counter(page).at(ends.last().location()).first() }
  if tried.roomy-pages != none {
    tried.is-tight = tried.is-tight and pages < tried.roomy-pages
  } else if pages > 1 and lowest.values().any(y => y < 0.55 * page.height) {
    tried += (is-tight: true, roomy-pages: pages)
  }
  for (index, problem) in paper.problems.enumerate() {
    question(problem, index == 0, tried.is-tight)
    place[#metadata(tried)<end>]
    // Whatever is left of a page is shared out as more room to work.
    if not is-compact { v(1fr) }
  }
}

#for paper in {{ papers }} {
  set page(foreground: page-marks(paper))
  let rule = ({{ instructions }}, {{ rule }}, words.final-answer, if is-compact { words.work-elsewhere })
  let rule = rule.filter(text => text not in ("", none)).join(" ")
  pages-of(paper, {
    masthead(paper)
    block(fill: wash, inset: 7pt, radius: 2pt, width: 100%, below: 12pt, text(size: 10pt, if paper.link == none { rule } else {
      grid(columns: (1fr, 22mm), column-gutter: 4mm, align: horizon,
        [#rule #parbreak() #strong(paper.link.sentence)], picture(paper.link.qr_code, 100%))
    }))
    questions(paper)
  })
}
