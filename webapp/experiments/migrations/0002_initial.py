import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("experiments", "0001_initial"),
        ("jobs", "0001_initial"),
        ("registry", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="experiment",
            name="version",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tests",
                to="registry.modelversion",
            ),
        ),
        migrations.AddField(
            model_name="learningcurve",
            name="job",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="learning_curve",
                to="jobs.job",
            ),
        ),
        migrations.AddField(
            model_name="result",
            name="experiment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="results",
                to="experiments.experiment",
            ),
        ),
        migrations.AddField(
            model_name="learningcurve",
            name="result",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="learning_curve",
                to="experiments.result",
            ),
        ),
    ]
