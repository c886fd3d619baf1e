import django.db.models.deletion
from django.db import migrations, models

import webapp.store


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Dataset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("objects", "Dark-field microscopy"),
                            ("figures", "Article figures"),
                        ],
                        max_length=10,
                    ),
                ),
                ("synthetic", models.BooleanField(default=False)),
                ("bit_depth", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("object_size", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("blind", models.BooleanField(default=False)),
                ("counts", models.JSONField(default=dict)),
                ("archived", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Group",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300)),
                ("patient", models.CharField(blank=True, max_length=300)),
                (
                    "status",
                    models.CharField(
                        blank=True,
                        choices=[("positive", "positive"), ("negative", "negative")],
                        max_length=10,
                    ),
                ),
                ("red_cells", models.PositiveBigIntegerField(blank=True, null=True)),
                ("volume_ul", models.FloatField(blank=True, null=True)),
                ("title", models.TextField(blank=True)),
                ("doi", models.TextField(blank=True)),
                ("licence", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("identity", models.CharField(max_length=64)),
                ("name", models.TextField()),
                ("file", webapp.store.StoredFileField(blank=True, editable=False, max_length=64)),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("fingerprint", models.BinaryField()),
                ("box", models.JSONField(null=True)),
                ("caption", models.TextField(blank=True)),
                ("number", models.CharField(blank=True, max_length=100)),
                ("page", models.PositiveIntegerField(null=True)),
                ("archived", models.BooleanField(default=False)),
                ("label", models.CharField(blank=True, max_length=12)),
                ("label_source", models.CharField(blank=True, max_length=12)),
                ("cross_checked", models.BooleanField(default=False)),
                ("predicted", models.CharField(blank=True, max_length=12)),
                ("score", models.FloatField(null=True)),
                ("uncertainty", models.FloatField(null=True)),
                ("flags", models.CharField(blank=True, max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="Original",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("identity", models.CharField(max_length=64)),
                ("name", models.TextField()),
                ("file", webapp.store.StoredFileField(blank=True, editable=False, max_length=64)),
                ("width", models.PositiveIntegerField(null=True)),
                ("height", models.PositiveIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="CachedFeatures",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("extractor", models.CharField(max_length=16)),
                ("image", models.CharField(max_length=64)),
                ("dtype", models.CharField(max_length=10)),
                ("shape", models.CharField(max_length=40)),
                ("data", models.BinaryField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
        ),
    ]
