{% include "style.typ" %}
{% include "scores.typ" %}

// Typst reads a data: address only inside a drawing.
#let handwriting(part) = {
  let (wide, high) = if part.board != none { (60, 45) } else if part.is_written { (100, 28) } else if part.is_tall { (40, 18) } else { (28, 8) }
  let size = "width='" + str(wide) + "' height='" + str(high) + "'"
  let inner = "<image " + size + " preserveAspectRatio='xMinYMid' href='" + part.mark.handwriting + "'/>"
  box(baseline: 35%, picture("<svg xmlns='http://www.w3.org/2000/svg' " + size + ">" + inner + "</svg>", wide * 1mm))
}

#let verdict(part) = {
  let mark = part.mark
  let tone = tones.at(mark.status, default: soft)
  block(breakable: false, width: 100%, inset: (left: 7pt, y: 2pt), below: 7pt, stroke: (left: 2pt + tone), {
    set par(spacing: 0.55em)
    [#tag(part.label) #h(1mm) #part.prompt #h(1fr) #text(fill: tone, weight: "bold", mark.verdict) #h(2mm) #score-of(part)]
    options(part)
    let facts = ()
    // Zero-width spaces let a long answer wrap.
    let typed = if mark.typed.split().any(word => word.len() > 40) { mark.typed.clusters().join("\u{200b}") } else { mark.typed }
    let reading = if mark.read_as == "" and mark.handwriting != "" { typed } else { mark.read_as }
    if mark.handwriting != "" { facts.push([#small(words.you-wrote) #handwriting(part)]) } else if typed != "" {
      facts.push([#small(words.you-typed) #text(font: "DejaVu Sans Mono", size: 0.85em, typed)])
    }
    if reading != "" { facts.push([#small(words.read-as) #reading]) }
    if part.answer != "" and mark.status != "correct" { facts.push([#small(words.right-answer) #if part.is_written { part.answer } else { strong(part.answer) }]) }
    if facts.len() > 0 { par(facts.join(h(6mm))) }
    if mark.feedback != "" { par(mark.feedback) }
    if mark.hint != "" { par(text(fill: soft, mark.hint)) }
    if mark.comment != "" { par[#small(words.teacher) #emph(mark.comment)] }
  })
}

#for paper in {{ papers }} {
  pages-of(paper, {
    masthead(paper, label: words.feedback, score: paper.score)
    set text(size: 10pt)
    all-marks(paper)
    for part in paper.problems.filter(problem => problem.is_brief).map(problem => problem.parts).flatten() {
      if part.mark.comment != "" { par[#tag(part.label) #small(words.teacher) #emph(part.mark.comment)] }
    }
    for problem in paper.problems.filter(problem => not problem.is_brief) {
      block(breakable: false, sticky: true, { divider; statement(problem) })
      pad(left: 8mm, {
        problem.parts.map(verdict).join()
        if problem.steps.len() > 0 { block(sticky: true, above: 12pt, tag(words.solution)); solution(problem) }
      })
    }
  })
}
