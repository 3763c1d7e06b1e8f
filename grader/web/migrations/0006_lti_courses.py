from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import grader.web.models


def _place_links(apps: Any, _: Any) -> None:
    """Their courses were not stored, so they go to the course with no id."""
    for platform in apps.get_model("web", "Platform").objects.all():
        course = apps.get_model("web", "Course").objects.create(platform=platform, context="")
        for assignment in platform.assignments.all():
            course.placements.create(key=assignment.key, assignment=assignment)


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0005_builder"),
    ]

    operations = [
        migrations.CreateModel(
            name="Course",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("context", models.CharField(blank=True, max_length=255)),
                ("title", models.CharField(blank=True, max_length=200)),
                ("was_disconnected", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Learner",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subject", models.CharField(max_length=255)),
                ("member", models.CharField(max_length=255)),
                ("replaced", models.CharField(blank=True, max_length=255)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("email", models.CharField(blank=True, max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(db_index=True, max_length=32)),
            ],
        ),
        migrations.CreateModel(
            name="RegistrationLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(default=grader.web.models.new_token, max_length=32, unique=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="passback",
            name="one_passback",
        ),
        migrations.AddField(
            model_name="passback",
            name="found_item",
            field=models.CharField(blank=True, max_length=1000),
        ),
        migrations.AddField(
            model_name="passback",
            name="has_submitted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="passback",
            name="lookup_scope",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="passback",
            name="resource_link",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name="platform",
            name="any_deployment",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="platform",
            name="refusal",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="course",
            name="fresh_class",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to="web.storedclass"),
        ),
        migrations.AddField(
            model_name="course",
            name="platform",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.platform"),
        ),
        migrations.AddField(
            model_name="passback",
            name="course",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="web.course"),
        ),
        migrations.AddConstraint(
            model_name="passback",
            constraint=models.UniqueConstraint(
                fields=("platform", "subject", "paper", "line_item", "resource_link"), name="one_passback"
            ),
        ),
        migrations.AddField(
            model_name="learner",
            name="platform",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.platform"),
        ),
        migrations.AddField(
            model_name="learner",
            name="school_class",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="learners", to="web.storedclass"
            ),
        ),
        migrations.AddField(
            model_name="placement",
            name="assignment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="placements", to="web.storedassignment"
            ),
        ),
        migrations.AddField(
            model_name="placement",
            name="course",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="placements", to="web.course"
            ),
        ),
        migrations.AddField(
            model_name="trial",
            name="copy",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="trial_of", to="web.storedassignment"
            ),
        ),
        migrations.AddField(
            model_name="trial",
            name="original",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="trial", to="web.storedassignment"
            ),
        ),
        migrations.AddConstraint(
            model_name="course",
            constraint=models.UniqueConstraint(fields=("platform", "context"), name="one_course"),
        ),
        migrations.AddConstraint(
            model_name="learner",
            constraint=models.UniqueConstraint(fields=("platform", "subject", "school_class"), name="one_learner"),
        ),
        migrations.AddConstraint(
            model_name="placement",
            constraint=models.UniqueConstraint(fields=("course", "key"), name="one_placement"),
        ),
        migrations.RunPython(_place_links),
        migrations.RemoveField(
            model_name="platform",
            name="assignments",
        ),
    ]
