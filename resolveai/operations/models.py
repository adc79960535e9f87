"""What running the product needs to remember."""

from datetime import timedelta

from django.db import models

from kernel.models import User


class WorkerProcess(models.Model):
    """A process that takes tasks. It reports in even while all its slots are busy."""

    REPORTS_EVERY = timedelta(seconds=10)
    PRESUMED_DEAD_AFTER = 3 * REPORTS_EVERY

    name = models.CharField(max_length=300, primary_key=True)
    slots = models.JSONField(help_text="How many tasks it runs at once, by queue.")
    seen_at = models.DateTimeField()

    class Meta:
        default_permissions = ()


class SignInAttempt(models.Model):
    """A password that was tried and has not proved right."""

    name = models.CharField(max_length=64, db_index=True, help_text="Hashed: people type passwords here by mistake.")
    address = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()


class ExternalIdentity(models.Model):
    """Who a user is to the OpenID Connect provider. Names and email addresses can change hands; this cannot."""

    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)
    user = models.OneToOneField(User, models.PROTECT, related_name="+")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_per_identity")]


class Installation(models.Model):
    """One row, which ties the database to the data folder that holds its keys."""

    folder_id = models.CharField(max_length=64)

    class Meta:
        default_permissions = ()
        permissions = [("view_metrics", "Can read the Prometheus metrics"), ("adopt_keys", "Can adopt new keys")]
