from django.urls import path

from webapp.experiments import compare_views, result_views, views

urlpatterns = [
    path("datasets/<int:pk>/experiments/", views.experiments, name="experiments"),
    path("datasets/<int:pk>/experiments/new/", views.new, name="experiment-new"),
    path("datasets/<int:pk>/experiments/new/row/", views.method_row, name="experiment-row"),
    path("datasets/<int:pk>/experiments/table-1/", views.table_one, name="experiment-table-one"),
    path("datasets/<int:pk>/compare/", compare_views.compare, name="compare"),
    path("datasets/<int:pk>/compare/chart/", compare_views.chart, name="compare-chart"),
    path("experiments/<int:pk>/", result_views.experiment, name="experiment"),
    path("experiments/<int:pk>/notes/", views.notes, name="experiment-notes"),
    path("experiments/<int:pk>/archive/", views.archive, name="experiment-archive"),
    path("experiments/<int:pk>/report/", views.report, name="experiment-report"),
    path("results/<int:pk>/point/", result_views.point, name="result-point"),
    path("results/<int:pk>/roc/", result_views.roc, name="result-roc"),
    path("results/<int:pk>/groups/", result_views.groups, name="result-groups"),
    path("results/<int:pk>/learning/", result_views.learning, name="result-learning"),
    path("results/<int:pk>/learning/start/", result_views.start_learning, name="learning-start"),
    path("results/<int:pk>/learning/chart/", result_views.learning_chart, name="learning-chart"),
]
