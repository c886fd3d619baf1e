from django.urls import path

from webapp.installation import views

urlpatterns = [path("system/", views.system, name="system")]
