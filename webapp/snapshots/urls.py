from django.urls import path

from webapp.snapshots import views

urlpatterns = [
    path("datasets/<int:pk>/snapshots/", views.snapshots, name="snapshots"),
    path("datasets/<int:pk>/snapshots/changes/", views.changes, name="snapshot-changes"),
    path("datasets/<int:pk>/duplicates/", views.duplicate_sets, name="duplicates"),
]
