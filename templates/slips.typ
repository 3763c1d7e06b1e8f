{% include "style.typ" %}
{% include "scores.typ" %}

// Feedback that is only marks, several to a page, to be cut apart. A bookmark on each page keeps its back blank.
#set page(background: hide(heading(words.feedback)))
#set text(size: 10pt)
#for paper in {{ papers }} {
  block(breakable: false, width: 100%, spacing: 0pt, inset: (y: 6mm), stroke: (bottom: (paint: soft, thickness: 0.5pt, dash: "dashed")), {
    par(text(size: 12pt)[#strong(who(paper)) #h(1fr) #strong[#paper.score] / #paper.points #if paper.awaiting != "" { words.so-far }])
    par(small((title, paper.version, words.feedback).filter(piece => piece != "").join(" · ")))
    all-marks(paper)
  })
}
