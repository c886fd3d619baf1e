import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("datasets", "0002_initial"),
        ("jobs", "0001_initial"),
        ("registry", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Panel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("box", models.JSONField()),
                ("letter", models.CharField(blank=True, max_length=10)),
                ("caption", models.TextField(blank=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="panels",
                        to="datasets.dataset",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="panels",
                        to="datasets.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PanelThumbnail",
            fields=[
                (
                    "panel",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="thumbnail",
                        serialize=False,
                        to="panels.panel",
                    ),
                ),
                ("media_type", models.CharField(max_length=20)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("splitter", "found by the splitter"),
                            ("person", "corrected or confirmed"),
                            ("import", "imported with the figure"),
                        ],
                        max_length=10,
                    ),
                ),
                ("summary", models.CharField(max_length=60)),
                ("boxes", models.JSONField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="panel_revisions",
                        to="datasets.item",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Split",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="datasets.item",
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("splitter", "found by the splitter"),
                            ("person", "corrected or confirmed"),
                            ("import", "imported with the figure"),
                        ],
                        max_length=10,
                    ),
                ),
                ("basis", models.CharField(max_length=32)),
                ("serial", models.PositiveIntegerField()),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="splits",
                        to="datasets.dataset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("summary", models.JSONField(default=list)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="panel_trials",
                        to="datasets.dataset",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="panel_trial",
                        to="jobs.job",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="registry.modelversion",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("splitter", "found by the splitter"),
                            ("person", "corrected or confirmed"),
                            ("import", "imported with the figure"),
                        ],
                        max_length=10,
                    ),
                ),
                ("judged_single", models.BooleanField()),
                ("found", models.JSONField()),
                ("true", models.JSONField()),
                ("imageclef", models.FloatField()),
                ("iou", models.FloatField()),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="datasets.item",
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cases",
                        to="panels.trial",
                    ),
                ),
            ],
            options={
                "ordering": ["iou", "imageclef", "item_id"],
            },
        ),
        migrations.CreateModel(
            name="Article",
            fields=[
                (
                    "group",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="datasets.group",
                    ),
                ),
                ("key", models.CharField(max_length=220)),
                ("title_key", models.CharField(blank=True, max_length=80)),
                ("captions", models.JSONField(default=dict)),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="datasets.dataset",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["dataset", "title_key"], name="article_title")],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("dataset"), models.F("key"), name="one_article_per_key"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="panel",
            constraint=models.UniqueConstraint(
                models.F("dataset"), models.F("item"), models.F("position"), name="panel_order"
            ),
        ),
        migrations.AddIndex(
            model_name="split",
            index=models.Index(fields=["dataset", "origin", "item"], name="split_origin"),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(fields=["trial", "iou", "imageclef", "item"], name="case_worst"),
        ),
    ]
