import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("kernel", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.CharField(editable=False, max_length=2000)),
                (
                    "events",
                    models.JSONField(
                        default=list, editable=False, help_text="Patterns such as release.*. Empty means all."
                    ),
                ),
                ("agent", models.CharField(blank=True, editable=False, help_text="Empty means all.", max_length=200)),
                (
                    "nonce",
                    models.CharField(
                        editable=False, help_text="With the server's key, it gives the secret.", max_length=64
                    ),
                ),
                (
                    "cursor",
                    models.PositiveBigIntegerField(
                        editable=False, help_text="The last ledger entry that was looked at."
                    ),
                ),
                ("claimed_until", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("removed_at", models.DateTimeField(editable=False, null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "permissions": [("manage_webhook", "Can add and remove webhooks, and send deliveries again")],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("delivered", "Delivered"), ("failed", "Failed")],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "result",
                    models.CharField(blank=True, help_text="The last attempt's status or error.", max_length=300),
                ),
                ("attempted_at", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="kernel.ledgerentry"
                    ),
                ),
                (
                    "webhook",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deliveries",
                        to="webhooks.webhook",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
                "indexes": [models.Index(fields=["webhook", "state", "due_at"], name="delivery_due")],
                "constraints": [models.UniqueConstraint(fields=("webhook", "entry"), name="delivery_once")],
            },
        ),
    ]
