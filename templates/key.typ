{% include "style.typ" %}

#let tables = {{ tables }}
#if tables.len() > 0 {
  heading(text(size: 19pt)[#title · #words.key])
  small({{ rule }})
  set text(size: 9pt)
  for strip in tables {
    let (who, answers) = strip.rows.first()
    block(above: 7pt, below: 0pt, width: 100%, breakable: answers.len() > 100, inset: (top: 6pt), stroke: (top: hairline), {
      strong(who)
      linebreak()
      // An answer stays on the line of its label, unless it is too long for one.
      strip.labels.zip(answers).map(((label, (written, exactly))) => box({
        tag(label) + " " + written
        if exactly != "" { text(fill: soft, " (" + exactly + ")") }
      })).join(h(4mm, weak: true))
    })
  }
  v(12pt)
  for (version, students) in {{ versions }} { par[#strong(version): #students] }
}

#for paper in {{ papers }} {
  pages-of(paper, {
    block(text(size: 14pt, weight: "bold", fill: accent)[#who(paper) #h(1fr) #small(words.key)])
    set text(size: 10pt)
    for problem in paper.problems {
      // A solution that opens with a table repeats the data there.
      let with-data = problem.steps.len() == 0 or problem.steps.first().table == none
      block(breakable: false, sticky: true, { divider; statement(problem, with-data: with-data) })
      pad(left: 8mm, solution(problem))
    }
  })
}
