from django.urls import path

from webapp.labels import views

urlpatterns = [
    path("datasets/<int:pk>/items/", views.gallery, name="gallery"),
    path("items/<int:pk>/", views.item, name="item"),
]
