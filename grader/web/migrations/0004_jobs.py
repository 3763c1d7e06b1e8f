import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import grader.web.models


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0003_awaiting"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="storedassignment",
            name="followed",
            field=models.BigIntegerField(default=0, null=True),
        ),
        migrations.AddField(
            model_name="storedassignment",
            name="has_time_zone",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="storedassignment",
            name="is_retry",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="storedassignment",
            name="review",
            field=models.TextField(default="[]"),
        ),
        migrations.AddField(
            model_name="storedclass",
            name="colleagues",
            field=models.ManyToManyField(related_name="shared_classes", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="storedpaper",
            name="mistakes",
            field=models.TextField(default="{}"),
        ),
        migrations.AddField(
            model_name="storedpaper",
            name="points",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="storedpaper",
            name="review",
            field=models.TextField(default="[]"),
        ),
        migrations.AddField(
            model_name="storedpaper",
            name="stage",
            field=models.CharField(default="", max_length=12),
        ),
        migrations.AddField(
            model_name="storedpaper",
            name="tally",
            field=models.TextField(default=""),
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(default=grader.web.models.new_token, max_length=32, unique=True)),
                ("identity", models.CharField(default=grader.web.models.new_token, max_length=32, unique=True)),
                ("title", models.TextField(default="")),
                ("path", models.CharField(max_length=200)),
                ("fields", models.TextField(default="")),
                ("address", models.CharField(default="", max_length=300)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("arriving", "Arriving"),
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("refused", "Refused"),
                            ("asking", "Asking"),
                        ],
                        db_index=True,
                        default="arriving",
                        max_length=8,
                    ),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("touched", models.DateTimeField(default=django.utils.timezone.now)),
                ("step", models.TextField(default="")),
                ("share", models.FloatField(null=True)),
                ("outcome", models.TextField(default="{}")),
                (
                    "school_class",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="web.storedclass",
                    ),
                ),
                ("user", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name="JobFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("field", models.CharField(max_length=40)),
                ("number", models.PositiveSmallIntegerField()),
                ("name", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "job",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="pieces", to="web.job"),
                ),
            ],
        ),
        migrations.DeleteModel(
            name="HeldFile",
        ),
    ]
