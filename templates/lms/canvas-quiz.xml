<?xml version="1.0" encoding="UTF-8"?>
{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro within(low, high) %}<vargte respident="response1">{{ low }}</vargte><varlte respident="response1">{{ high }}</varlte>{% endmacro %}
{% macro right() %}<respcondition continue="No"><conditionvar>{{ caller() }}</conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ quiz }}" title="{{ title }}">
<qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for name, each, items in groups %}
{% set group = quiz ~ "_" ~ loop.index %}
<section ident="{{ group }}" title="{{ name }}">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item>{{ each }}</points_per_item></selection_extension></selection></selection_ordering>
{% for item in items %}
{% set ident = group ~ "_" ~ loop.index %}
<item ident="{{ ident }}" title="{{ name }} {{ loop.index }}">
<itemmetadata><qtimetadata>
{{ field("question_type", item.kind) }}
{{ field("points_possible", each) }}
</qtimetadata></itemmetadata>
<presentation>
<material><mattext texttype="text/html">{{ item.text }}</mattext></material>
{% if item.options %}
<response_lid ident="response1" rcardinality="Single"><render_choice>
{% for place, option in item.options %}
<response_label ident="{{ ident }}_{{ loop.index }}"><material><mattext texttype="text/plain">{{ option }}</mattext></material></response_label>
{% endfor %}
</render_choice></response_lid>
{% elif item.kind == "essay_question" %}
<response_str ident="response1" rcardinality="Single"><render_fib><response_label ident="answer1" rshuffle="No"/></render_fib></response_str>
{% else %}
<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
{% endif %}
</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
{% for place, _ in item.options %}
{% set option = ident ~ "_" ~ loop.index %}
{% if place == item.right_option %}{% call right() %}<varequal respident="response1">{{ option }}</varequal>{% endcall %}{% endif %}
{% endfor %}
{% if item.kind == "numerical_question" %}
{% call right() %}<or><varequal respident="response1">{{ item.key[0] }}</varequal><and>{{ within(item.key[1], item.key[2]) }}</and></or>{% endcall %}
{% for low, high in item.ranges %}{% call right() %}{{ within(low, high) }}{% endcall %}{% endfor %}
{% endif %}
</resprocessing>
<itemfeedback ident="general_fb"><flow_mat><material><mattext texttype="text/html">{{ item.solution }}</mattext></material></flow_mat></itemfeedback>
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
