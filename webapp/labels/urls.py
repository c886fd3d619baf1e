from django.urls import path

from webapp.labels import views

urlpatterns = [
    path("datasets/<int:pk>/items/", views.gallery, name="gallery"),
    path("datasets/<int:pk>/items/count/", views.count, name="gallery-count"),
    path("datasets/<int:pk>/items/groups/", views.group_names, name="gallery-groups"),
    path("datasets/<int:pk>/items/change/", views.change, name="gallery-change"),
    path("items/<int:pk>/", views.item, name="item"),
]
