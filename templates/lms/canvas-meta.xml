<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ quiz }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{{ title }}</title>
<description>{{ instructions|e|forceescape }}</description>
<quiz_type>assignment</quiz_type>
<points_possible>{{ points }}</points_possible>
<shuffle_answers>false</shuffle_answers>
<scoring_policy>keep_highest</scoring_policy>
<allowed_attempts>1</allowed_attempts>
<available>false</available>
</quiz>
