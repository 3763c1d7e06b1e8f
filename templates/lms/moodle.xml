<?xml version="1.0" encoding="UTF-8"?>
{# CDATA keeps HTML a third shorter than escaping it. HTML's own escaping leaves no "]]>" in it. #}
{% macro html(text) %}<text><![CDATA[{{ text|replace("]]>", "]]&gt;")|safe }}]]></text>{% endmacro %}
<quiz>
{% for name, questions in categories.items() %}
<question type="category"><category><text>top/{{ top|replace("/", "//") }}/{{ name|replace("/", "//") }}</text></category></question>
{% for question in questions[:count] %}
<question type="{{ "essay" if question.is_essay else "cloze" }}">
<name><text>{{ name }} {{ "%03d"|format(loop.index) }}</text></name>
<questiontext format="html">{{ html(question.text) }}</questiontext>
<generalfeedback format="html">{{ html(question.solution) }}
{% if question.picture %}<file name="{{ picture_name }}" path="/" encoding="base64">{{ question.picture }}</file>{% endif %}
</generalfeedback>
<defaultgrade>{{ question.mark }}</defaultgrade>
<penalty>0.3333333</penalty>
<hidden>0</hidden>
{% if question.is_essay %}
<responseformat>editor</responseformat>
<responserequired>1</responserequired>
<responsefieldlines>5</responsefieldlines>
<attachments>0</attachments>
<graderinfo format="html">{{ html(question.solution) }}</graderinfo>
{% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
