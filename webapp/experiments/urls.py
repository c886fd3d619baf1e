from django.urls import path

from webapp.experiments import views

urlpatterns = [
    path("datasets/<int:pk>/experiments/", views.experiments, name="experiments"),
    path("datasets/<int:pk>/experiments/new/", views.new, name="experiment-new"),
    path("datasets/<int:pk>/experiments/new/row/", views.method_row, name="experiment-row"),
    path("datasets/<int:pk>/experiments/table-1/", views.table_one, name="experiment-table-one"),
    path("experiments/<int:pk>/", views.experiment, name="experiment"),
    path("results/<int:pk>/roc/", views.roc, name="result-roc"),
]
