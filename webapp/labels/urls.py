from django.urls import path

from webapp.labels import review_views, views

urlpatterns = [
    path("datasets/<int:pk>/items/", views.gallery, name="gallery"),
    path("datasets/<int:pk>/items/count/", views.count, name="gallery-count"),
    path("datasets/<int:pk>/items/groups/", views.group_names, name="gallery-groups"),
    path("datasets/<int:pk>/items/change/", views.change, name="gallery-change"),
    path("items/<int:pk>/", views.item, name="item"),
    path("items/<int:pk>/similar/", review_views.similar, name="item-similar"),
    path("items/<int:pk>/similar/measure/", review_views.measure_likeness, name="item-measure"),
    path("datasets/<int:pk>/uncertain/", review_views.uncertain, name="queue-uncertain"),
    path("datasets/<int:pk>/mislabelled/", review_views.mislabelled, name="queue-mislabelled"),
    path("datasets/<int:pk>/disagreements/", review_views.disagreements, name="disagreements"),
    path("datasets/<int:pk>/agreement/", review_views.agreement_of_pairs, name="agreement"),
]
