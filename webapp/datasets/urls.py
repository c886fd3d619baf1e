from django.urls import path

from webapp.datasets import views

urlpatterns = [
    path("projects/<int:pk>/datasets/new/", views.new_dataset, name="dataset-new"),
    path("items/<int:pk>/picture/", views.item_picture, name="item-picture"),
    path("items/<int:pk>/file/", views.item_file, name="item-file"),
]
