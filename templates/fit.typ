{% include "style.typ" %}

#heading(text(size: 19pt, title))
#solution({{ problem }})
#for sentence in {{ predictions }} { par(sentence) }
