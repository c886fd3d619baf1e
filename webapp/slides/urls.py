from django.urls import path

from webapp.slides.views import fields, reports, slides, why

urlpatterns = [
    path("datasets/<int:pk>/slides/", slides.table, name="slides"),
    path("datasets/<int:pk>/imaging/", slides.imaging, name="imaging"),
    path("datasets/<int:pk>/find-again/", slides.find_again, name="find-again"),
    path("datasets/<int:pk>/bit-depth/", slides.bit_depth, name="bit-depth"),
    path("slides/<int:pk>/", slides.slide, name="slide"),
    path("slides/<int:pk>/edit/", slides.edit, name="slide-edit"),
    path("fields/<int:pk>/", fields.viewer, name="field"),
    path("fields/<int:pk>/picture/", fields.picture, name="field-picture"),
    path("fields/<int:pk>/file/", fields.file, name="field-file"),
    path("fields/<int:pk>/add/", fields.add, name="field-add"),
    path("fields/<int:pk>/label/", fields.label, name="field-label"),
    path("datasets/<int:pk>/slide-results/", reports.reports, name="slide-reports"),
    path("slide-results/<int:pk>/", reports.report, name="slide-report"),
    path("slide-results/<int:pk>/print/", reports.printable, name="slide-report-print"),
    path("slide-results/<int:pk>/csv/", reports.table, name="slide-report-csv"),
    path("datasets/<int:pk>/why/", why.dataset_page, name="why"),
    path("datasets/<int:pk>/why/chart/", why.dataset_chart, name="why-chart"),
    path("models/<int:pk>/why/", why.model_panel, name="model-why"),
    path("models/<int:pk>/why/chart/", why.model_chart, name="model-why-chart"),
    path("items/<int:pk>/why/", why.item_panel, name="item-why"),
    path("items/<int:pk>/why/chart/", why.item_chart, name="item-why-chart"),
]
