import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("datasets", "0001_initial"),
        ("projects", "0001_initial"),
        ("registry", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="dataset",
            name="default_model",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="default_for",
                to="registry.modelversion",
            ),
        ),
        migrations.AddField(
            model_name="dataset",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="datasets",
                to="projects.project",
            ),
        ),
        migrations.AddField(
            model_name="group",
            name="dataset",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="groups",
                to="datasets.dataset",
            ),
        ),
        migrations.CreateModel(
            name="Thumbnail",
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
                ("media_type", models.CharField(max_length=20)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="item",
            name="dataset",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="items",
                to="datasets.dataset",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="group",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="items",
                to="datasets.group",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="labeller",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="original",
            name="dataset",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="originals",
                to="datasets.dataset",
            ),
        ),
        migrations.AddField(
            model_name="original",
            name="group",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="originals",
                to="datasets.group",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="original",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="items",
                to="datasets.original",
            ),
        ),
        migrations.AddConstraint(
            model_name="cachedfeatures",
            constraint=models.UniqueConstraint(
                models.F("project"),
                models.F("extractor"),
                models.F("image"),
                name="one_cached_array",
            ),
        ),
        migrations.AddConstraint(
            model_name="dataset",
            constraint=models.UniqueConstraint(
                models.F("project"), models.F("name"), name="one_dataset_per_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="group",
            constraint=models.UniqueConstraint(
                models.F("dataset"), models.F("name"), name="one_group_per_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="original",
            constraint=models.UniqueConstraint(
                models.F("dataset"), models.F("identity"), name="one_original"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False)), fields=["dataset", "id"], name="item_order"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False)),
                fields=["dataset", "label", "id"],
                name="item_label",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False)),
                fields=["dataset", "labeller", "id"],
                name="item_labeller",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False)),
                fields=["dataset", "group", "id"],
                name="item_group",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False)),
                fields=["dataset", "flags", "id"],
                name="item_flags",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False)),
                fields=["dataset", "predicted", "id"],
                name="item_predicted",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False)),
                fields=["dataset", "score", "id"],
                name="item_score",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False)),
                fields=["dataset", "label", "score", "id"],
                name="item_label_score",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False)),
                fields=["dataset", "predicted", "score", "id"],
                name="item_predicted_score",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False)),
                fields=["dataset", "label", "predicted", "score", "id"],
                name="item_label_predicted_score",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False)),
                fields=["dataset", "uncertainty", "id"],
                name="item_uncertainty",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False)),
                fields=["dataset", "label", "uncertainty", "id"],
                name="item_label_uncertainty",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False), ("label_source", "model")),
                fields=["dataset", "id"],
                name="item_accepted",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", False), ("cross_checked", True)),
                fields=["dataset", "id"],
                name="item_cross_checked",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("archived", True)),
                fields=["dataset", "id"],
                name="item_archived",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                models.F("dataset"), models.F("identity"), name="one_item"
            ),
        ),
    ]
