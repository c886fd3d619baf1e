from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from webapp.accounts import passwords, people, setup

urlpatterns = [
    path("login/", LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<slug:token>/", setup.setup, name="setup"),
    path("password/", passwords.change, name="password-change"),
    path("reset/<int:pk>/<slug:token>/", passwords.reset, name="password-reset"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.person, name="person"),
]
