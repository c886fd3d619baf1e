from django.urls import path

from webapp.imports import views

urlpatterns = [
    path("datasets/<int:pk>/imports/", views.imports, name="imports"),
    path("datasets/<int:pk>/imports/begin/", views.begin, name="import-begin"),
    path("imports/<int:pk>/", views.report, name="import"),
    path("imports/<int:pk>/files/", views.add_files, name="import-files"),
    path("imports/<int:pk>/start/", views.start, name="import-start"),
    path("imports/<int:pk>/bit-depth/", views.bit_depth, name="import-bit-depth"),
]
