from django.urls import path

from webapp.registry import views

urlpatterns = [
    path("projects/<int:pk>/models/", views.versions, name="models"),
    path("models/<int:pk>/", views.version, name="model"),
    path("models/<int:pk>/file/", views.version_file, name="model-file"),
    path("models/<int:pk>/run/", views.predict, name="model-run"),
    path("results/<int:pk>/train/", views.train, name="model-train"),
    path("runs/<int:pk>/", views.run, name="run"),
    path("runs/<int:pk>/csv/", views.run_csv, name="run-csv"),
]
