// The mark for every part of a paper, in a few lines.
#let score-of(part) = [#if part.mark.status == "awaiting" [–] else [#part.mark.score]#" / "#part.points]
#let all-marks(paper) = {
  let one(part) = {
    let is-short = part.mark.status != "awaiting" and part.mark.score < part.points
    let score = if is-short { text(fill: tones.incorrect, weight: "bold", underline(score-of(part))) } else { score-of(part) }
    box[#tag(part.label) #score]
  }
  par(paper.problems.map(problem => problem.parts.map(one)).flatten().join(h(4mm, weak: true)))
  if paper.awaiting != "" { par(small(paper.awaiting)) }
}
