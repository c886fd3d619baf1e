from django.urls import path

from webapp.registry import run_views, views

urlpatterns = [
    path("projects/<int:pk>/models/", views.versions, name="models"),
    path("projects/<int:pk>/models/upload/", views.upload, name="model-upload"),
    path("models/<int:pk>/", views.version, name="model"),
    path("models/<int:pk>/file/", views.version_file, name="model-file"),
    path("models/<int:pk>/run/", views.predict, name="model-run"),
    path("models/<int:pk>/test/", views.test, name="model-test"),
    path("models/<int:pk>/promote/", views.promote, name="model-promote"),
    path("models/<int:pk>/archive/", views.archive, name="model-archive"),
    path("promotions/<int:pk>/roll-back/", views.roll_back, name="model-roll-back"),
    path("results/<int:pk>/train/", views.train, name="model-train"),
    path("runs/<int:pk>/", run_views.run, name="run"),
    path("runs/<int:pk>/csv/", run_views.run_csv, name="run-csv"),
]
