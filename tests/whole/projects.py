"""Projects that hold a row of every kind, made by the real services and jobs.

Whatever a user can name is named with markup, in the shape of a spreadsheet formula.
"""

import csv
import shutil
from dataclasses import replace
from html import escape
from types import SimpleNamespace

from django.contrib.auth.models import User
from django.urls import resolve

from core.images import BIT_DEPTH_QUESTION
from detection.slide_counts import SlideSettings
from detection.synthetic import write_slides
from glint.evaluation import Row
from tests.figures.articles.documents import TITLE, fig, jats
from tests.lab import PASSWORD, finished, import_folder, run_experiment
from tests.slides import label_as_drawn
from tests.two_panels import write_two_panels
from webapp.accounts.services import reset_path
from webapp.api.tokens import create_token
from webapp.datasets.services import create_dataset, set_archived
from webapp.experiments.review import Review
from webapp.experiments.services import annotate, start_learning_curve
from webapp.exports.formats import formats_for
from webapp.exports.services import start_export
from webapp.imports import services as imports
from webapp.jobs import services as jobs
from webapp.jobs.models import Status
from webapp.labels import services as labels
from webapp.labels.likeness import start_measuring
from webapp.panels import corrections
from webapp.panels.services import boxes_of, start_trial
from webapp.projects.access import Role
from webapp.projects.invitations import invite
from webapp.projects.services import create_project, set_role
from webapp.registry.defaults import promote
from webapp.registry.services import start_run, start_test, start_training
from webapp.slides.services import start_report
from webapp.snapshots.duplicates import start_search
from webapp.snapshots.services import start_snapshot

MARKUP = '" x-mark="1"><x-mark>'


class Populated(SimpleNamespace):
    """`tag` is in all of the project's names. `size` multiplies its rows of each kind."""

    def __init__(self, tag, size, folder):
        super().__init__(tag=tag, size=size, words=set())
        self._add_people()
        self._add_slides(folder / "slides")
        self._add_figures(folder / "figures")
        for round_ in range(size):
            self._label(round_)
            self._experiment(round_)
        self._review()
        self._leave_unfinished()
        self.project.refresh_from_db()

    def text(self, word, number=""):
        self.words.add(word)
        return f"={word}{MARKUP}{self.tag}{number}"

    def _add_people(self):
        def person(name):
            return User.objects.create_user(self.text("user", name), password=PASSWORD)

        self.manager, self.labeller, self.viewer = map(person, ("manager", "labeller", "viewer"))
        self.project = create_project(self.text("project"), self.manager, self.text("description"))
        self.teammates = [person(number) for number in range(self.size)]
        set_role(self.project, self.viewer, Role.VIEWER)
        for labeller in (self.labeller, *self.teammates):
            set_role(self.project, labeller, Role.LABELLER)
        for number in range(self.size):
            link = invite(self.project, Role.VIEWER, self.manager, self.text("invitee", number))
            create_token(self.manager, self.text("token", number))
        self.join = resolve(link).kwargs
        self.reset = resolve(reset_path(person("forgetful"))).kwargs
        self.member = self.project.memberships.get(user=self.teammates[0])
        self.invitation = self.project.invitations.first()
        self.token = self.manager.api_tokens.first()

    def _add_slides(self, folder):
        self.objects = create_dataset(self.project, self.text("dataset", 1), "objects")
        drawn = write_slides(folder / "drawn", 2 + 2 * self.size, self.size, seed=2)
        names, slides = {}, []
        for number, slide in enumerate(sorted((folder / "drawn").glob("*/"))):
            name = self.text("slide", number)
            slides.append(
                [name, ("positive", "negative")[number % 2], self.text("patient", number)]
            )
            (folder / "named" / name).mkdir(parents=True)
            for field in slide.iterdir():
                names[f"{slide.name}/{field.name}"] = new = (
                    f"{name}/{self.text('field')}{field.name}"
                )
                field.rename(folder / "named" / new)
        _write_table(folder / "named/slides.csv", ["slide", "status", "patient"], slides)
        import_folder(self.objects, folder / "named", author=self.manager, as_fields=True)
        self.objects.truth = [replace(one, field=names[one.field]) for one in drawn]
        label_as_drawn(self.objects)
        wrong = self.objects.items.filter(label="distractor").order_by("pk")[3:5]
        labels.import_labels(self.objects, [(item.pk, "hemozoin") for item in wrong], None)
        finished(start_snapshot(self.objects, self.text("snapshot"), self.manager))
        self.object = self.objects.items.order_by("pk").first()
        self.field, self.slide = self.object.original, self.object.group

    def _add_figures(self, folder):
        self.figures = create_dataset(self.project, self.text("dataset", 2), "figures")
        rows = []
        for number in range(4 + 2 * self.size):
            name = f"{self.text('file', number)}.png"
            write_two_panels(folder / name, seed=number)
            caption = f"(A) {self.text('caption')}. (B) {self.text('caption')}."
            label = ("compound", "single")[number % 2]
            rows.append([name, label, self.text("article", number), self.text("caption") + caption])
        for number in range(self.size):
            (folder / f"{self.text('broken', number)}.png").write_bytes(b"not a picture")
            write_two_panels(folder / f"{self.text('copy', number)}.jpg", seed=number)
        _write_table(folder / "labels.csv", ["file", "label", "article", "caption"], rows)
        write_two_panels(folder / "paper/g001.jpg", seed=99)
        xml = jats(fig(caption=escape(self.text("caption"))))
        xml = xml.replace(TITLE.encode(), escape(self.text("title")).encode())
        (folder / f"paper/{self.text('file')}.xml").write_bytes(xml)
        self.upload = import_folder(self.figures, folder, author=self.manager)
        self.figure = self.figures.items.filter(label="compound").order_by("pk").first()
        self.article_file = self.figures.originals.get()
        shutil.rmtree(folder)

    def _label(self, round_):
        """One more dispute, archived object and snapshot."""
        spare = self.objects.live_items.filter(label="distractor").order_by("-pk")
        disputed, archived = spare.values_list("pk", flat=True)[:2]
        both = [disputed, self.object.pk]
        labels.set_label(self.objects, both, self.object.label, self.labeller)
        labels.set_label(self.objects, both[1:], self.object.label, self.teammates[round_])
        labels.set_label(self.objects, [disputed], "unsure", self.teammates[round_])
        labels.set_archived(self.objects, [archived], True)
        finished(start_snapshot(self.objects, self.text("snapshot", round_), self.manager))
        self.snapshot = self.objects.snapshots.first()
        self.old_snapshot = self.objects.snapshots.last()

    def _experiment(self, round_):
        """One more experiment, model, test, run, slide result and splitter experiment."""
        rows = "cascade", Row("cascade", {"sensitivity": 0.8})
        self.experiment = run_experiment(self.objects, *rows, folds=3, by_group=False, seed=round_)
        annotate(self.experiment, self.text("experiment", round_), self.text("note"))
        self.result = self.experiment.results.first()
        self.model = self._train(self.result)
        promote(self.model, self.objects, self.manager)
        self.promotion = self.objects.promotions.first()
        self.run = start_run(self.model, self.objects, self.manager)
        self.job = finished(self.run.job)
        self.report = start_report(self.model, self.objects, SlideSettings(), self.manager)
        finished(self.report.job)
        confirmed = self.figures.items.order_by("pk")[round_]
        for item in {self.figure, confirmed}:
            corrections.confirm(item, boxes_of(item.pk), self.labeller)
        self.boxes, self.revision = boxes_of(self.figure.pk), self.figure.panel_revisions.last()
        self.trial = start_trial(self.figures, self.manager)
        finished(self.trial.job)
        finished(start_test(self.figures.default_model, self.figures, self.manager).job)

    def _train(self, result):
        version = start_training(Review(result, result.own_point), self.manager)
        finished(version.job)
        version.refresh_from_db()
        return version

    def _review(self):
        bag = Row("bow-knn", {"vocabulary": 10, "neighbours": 1})
        self.figure_experiment = run_experiment(self.figures, bag, folds=2)
        self.bag_model = self._train(self.figure_experiment.results.get())
        finished(start_learning_curve(self.result, self.manager).job)
        finished(start_measuring(self.objects, self.manager))
        finished(start_search(self.figures, self.manager))
        for dataset in (self.objects, self.figures):
            for format_ in formats_for(dataset):
                self.export = start_export(dataset, format_, self.manager)
                finished(self.export.job)

    def _leave_unfinished(self):
        self.open_upload = imports.begin(self.objects, self.manager)
        self.asking_upload = imports.begin(self.objects, self.manager)
        self.failed_job = imports.start(self.asking_upload)
        jobs.stop(self.failed_job.pk, Status.FAILED, BIT_DEPTH_QUESTION)
        for number in range(self.size):
            self.empty = create_dataset(self.project, self.text("dataset", f"e{number}"), "objects")
            self.archived = create_dataset(self.project, f"Old{number}", "objects")
            set_archived(self.archived, True)


def _write_table(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
