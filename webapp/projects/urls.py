from django.urls import path

from webapp.projects import member_views, views

urlpatterns = [
    path("", views.projects, name="projects"),
    path("projects/<int:pk>/", views.project, name="project"),
    path("projects/<int:pk>/settings/", views.project_settings, name="project-settings"),
    path("projects/<int:pk>/members/", member_views.members, name="members"),
    path("members/<int:pk>/role/", member_views.change_role, name="member-role"),
    path("members/<int:pk>/remove/", member_views.remove, name="member-remove"),
    path("invitations/<int:pk>/revoke/", member_views.revoke, name="invitation-revoke"),
    path("join/<slug:token>/", member_views.join, name="join"),
]
