from django.urls import path

from webapp.datasets import views

urlpatterns = [
    path("projects/<int:pk>/datasets/new/", views.new_dataset, name="dataset-new"),
    path("datasets/<int:pk>/", views.dataset_overview, name="dataset-overview"),
    path("datasets/<int:pk>/settings/", views.dataset_settings, name="dataset-settings"),
    path("datasets/<int:pk>/archive/", views.archive, {"archived": True}, name="dataset-archive"),
    path("datasets/<int:pk>/restore/", views.archive, {"archived": False}, name="dataset-restore"),
    path("datasets/<int:pk>/purge/", views.purge_dataset, name="dataset-purge"),
    path("datasets/<int:pk>/purge-items/", views.purge_items, name="dataset-purge-items"),
    path("items/<int:pk>/picture/", views.item_picture, name="item-picture"),
    path("items/<int:pk>/file/", views.item_file, name="item-file"),
]
