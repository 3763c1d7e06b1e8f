from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0003_awaiting"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="storedclass",
            name="colleagues",
            field=models.ManyToManyField(related_name="shared_classes", to=settings.AUTH_USER_MODEL),
        ),
    ]
