from django.urls import path

from webapp.panels import editor_views, views, why_views

urlpatterns = [
    path("datasets/<int:pk>/articles/", views.articles, name="articles"),
    path("articles/files/<int:pk>/", views.article_file, name="article-file"),
    path("datasets/<int:pk>/panels/", views.panels, name="panels"),
    path("datasets/<int:pk>/panels/split/", views.split, name="panels-split"),
    path("datasets/<int:pk>/panels/experiments/", views.trials, name="panel-trials"),
    path("datasets/<int:pk>/panels/experiments/new/", views.new_trial, name="panel-trial-new"),
    path("panel-experiments/<int:pk>/", views.trial, name="panel-trial"),
    path("items/<int:pk>/panels/", editor_views.state, name="item-panels"),
    path("items/<int:pk>/panels/change/", editor_views.change, name="item-panels-change"),
    path("items/<int:pk>/panels/confirm/", editor_views.confirm, name="item-panels-confirm"),
    path("panel-revisions/<int:pk>/restore/", editor_views.restore, name="panels-restore"),
    path("items/<int:pk>/evidence/", why_views.why, name="item-evidence"),
    path("models/<int:pk>/words/", why_views.words, name="model-words"),
]
