<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for path, name, questions in categories %}
<question type="category"><category><text>{{ path }}</text></category></question>
{% for question in questions %}
<question type="cloze">
<name><text>{{ name }} {{ "%03d"|format(loop.index) }}</text></name>
<questiontext format="html"><text>{{ question.text }}</text></questiontext>
<generalfeedback format="html"><text>{{ question.solution }}</text>
{% if question.picture %}<file name="{{ question.picture }}" path="/" encoding="base64">{{ pictures[question.picture] }}</file>{% endif %}
</generalfeedback>
<defaultgrade>{{ question.mark }}</defaultgrade>
<penalty>0.3333333</penalty>
<hidden>0</hidden>
</question>
{% endfor %}
{% endfor %}
</quiz>
