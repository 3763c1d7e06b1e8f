{% include "style.typ" %}

#let answer-box(part, lead-width) = block(breakable: false, below: 7pt, {
  block(below: 4pt)[#tag(part.label) #h(1mm) #part.prompt #if part.points != 1 { small[\[#part.points\]] }]
  options(part)
  let frame = rect(width: if part.options.len() > 0 { 18mm } else { 100% }, height: 8mm, radius: 2pt, stroke: 0.6pt + soft)
  if part.lead == none { pad(left: if part.options.len() > 0 { 7mm } else { 0pt }, frame) } else {
    grid(columns: (lead-width, 1fr), align: horizon + right, column-gutter: 2mm, part.lead, frame)
  }
})

// Answers stand on the right and the rest is room to work; choices take the full width.
#let question(problem, is-first) = block(breakable: false, width: 100%, above: 10pt, {
  if is-first { v(4pt) } else { divider }
  statement(problem)
  set text(size: 10pt)
  let room = if problem.grid == none { v(34mm) } else { v(44mm); small(words.grid); picture(problem.grid, 92mm) }
  let runs = ()
  for part in problem.parts {
    let is-choice = part.options.len() > 0
    if runs.len() > 0 and runs.last().first() == is-choice { runs.last().last().push(part) } else { runs.push((is-choice, (part,))) }
  }
  for (index, (is-choice, parts)) in runs.enumerate() {
    let boxes = parts.map(part => answer-box(part, 14mm)).join()
    let has-room = runs.position(run => not run.first()) == index
    if is-choice { pad(left: 8mm, boxes) } else {
      grid(columns: (1fr, 62mm), column-gutter: 5mm, if has-room { room }, boxes)
    }
  }
})

#for paper in {{ papers }} {
  pages-of(paper, {
    masthead(paper)
    let rule = ({{ instructions }}, {{ rule }}).filter(text => text != "").join(" ")
    block(fill: wash, inset: 7pt, radius: 2pt, width: 100%, text(size: 10pt, if paper.link == none { rule } else {
      grid(columns: (1fr, 22mm), column-gutter: 4mm, align: horizon,
        [#rule #parbreak() #strong(paper.link.sentence)], picture(paper.link.qr_code, 100%))
    }))
    // Whatever is left of a page is shared out as more room to work.
    for (index, problem) in paper.problems.enumerate() { question(problem, index == 0); v(1fr) }
  })
}
