from django.urls import path

from webapp.exports import views

urlpatterns = [
    path("datasets/<int:pk>/exports/", views.exports, name="exports"),
    path("exports/<int:pk>/file/", views.export_file, name="export-file"),
]
