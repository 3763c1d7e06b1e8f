import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import grader.web.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [migrations.swappable_dependency(settings.AUTH_USER_MODEL)]

    operations = [
        migrations.CreateModel(
            name="Guess",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(db_index=True, max_length=64)),
                ("expires", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(default=grader.web.models.new_token, max_length=32, unique=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Platform",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("issuer", models.CharField(max_length=255)),
                ("client_id", models.CharField(max_length=255)),
                ("deployments", models.JSONField(default=list)),
                ("login_url", models.CharField(max_length=500)),
                ("token_url", models.CharField(max_length=500)),
                ("keys_url", models.CharField(max_length=500)),
                ("audience", models.CharField(blank=True, max_length=500)),
            ],
        ),
        migrations.CreateModel(
            name="Secret",
            fields=[
                ("name", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("value", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Course",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("roster", models.JSONField(default=list)),
                ("owner", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name="Launch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("state", models.CharField(default=grader.web.models.new_token, max_length=32, unique=True)),
                ("nonce", models.CharField(default=grader.web.models.new_token, max_length=32)),
                ("storage_frame", models.CharField(blank=True, max_length=200)),
                ("ticket", models.CharField(blank=True, db_index=True, max_length=32)),
                ("claims", models.TextField(default="")),
                ("created", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("platform", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.platform")),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(default=grader.web.models.new_token, max_length=32, unique=True)),
                ("title", models.TextField()),
                ("header", models.TextField()),
                ("results", models.TextField(default="")),
                ("attempts", models.PositiveSmallIntegerField(default=3)),
                ("due", models.DateTimeField(blank=True, null=True)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                (
                    "solutions",
                    models.CharField(
                        choices=[
                            ("after-due", "After the due date"),
                            ("finished", "Once a problem is right or out of attempts"),
                            ("never", "Not yet"),
                            ("now", "Now (this closes the assignment)"),
                        ],
                        default="after-due",
                        max_length=12,
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="web.course"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sheet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("student", models.CharField(max_length=200)),
                ("token", models.CharField(default=grader.web.models.new_token, max_length=32, unique=True)),
                ("code", models.CharField(default=grader.web.models.new_code, max_length=10, unique=True)),
                ("paper", models.TextField()),
                ("fingerprints", models.TextField()),
                ("typed", models.JSONField(default=dict)),
                ("overrides", models.JSONField(default=dict)),
                ("score", models.FloatField(null=True)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sheets", to="web.task"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="platform", name="tasks", field=models.ManyToManyField(related_name="platforms", to="web.task")
        ),
        migrations.CreateModel(
            name="LinkedTeacher",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subject", models.CharField(max_length=255)),
                ("user", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
                ("platform", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.platform")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("platform", "subject"), name="one_account_a_teacher")]
            },
        ),
        migrations.CreateModel(
            name="Passback",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subject", models.CharField(max_length=255)),
                ("line_item", models.CharField(blank=True, max_length=1000)),
                ("sent_score", models.FloatField(null=True)),
                ("last_stamp", models.DateTimeField(null=True)),
                ("next_try", models.DateTimeField(db_index=True, null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("platform", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.platform")),
                (
                    "sheet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="passbacks", to="web.sheet"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("platform", "subject", "sheet", "line_item"), name="one_passback")
                ]
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("problem", models.CharField(max_length=4)),
                ("number", models.PositiveSmallIntegerField()),
                ("answers", models.JSONField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_in_results", models.BooleanField(default=False)),
                (
                    "sheet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="attempts", to="web.sheet"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("sheet", "problem", "number"), name="numbered_attempts")
                ]
            },
        ),
        migrations.AddConstraint(
            model_name="sheet",
            constraint=models.UniqueConstraint(fields=("task", "student"), name="one_sheet_a_student"),
        ),
        migrations.AddConstraint(
            model_name="platform",
            constraint=models.UniqueConstraint(fields=("issuer", "client_id"), name="one_registration"),
        ),
    ]
