from django.urls import path

from webapp.projects import views

urlpatterns = [
    path("", views.projects, name="projects"),
    path("projects/<int:pk>/", views.project, name="project"),
]
