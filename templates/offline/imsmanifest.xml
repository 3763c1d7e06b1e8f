<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="grader-{{ stamp }}" version="1.0" xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2" xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
<metadata><schema>ADL SCORM</schema><schemaversion>1.2</schemaversion></metadata>
<organizations default="organization">
<organization identifier="organization"><title>{{ title[:200] }}</title>
<item identifier="item" identifierref="paper" isvisible="true"><title>{{ title[:200] }}</title></item>
</organization>
</organizations>
<resources>
<resource identifier="paper" type="webcontent" adlcp:scormtype="sco" href="index.html">
{% for name in files %}
<file href="{{ name }}"/>
{% endfor %}
</resource>
</resources>
</manifest>
