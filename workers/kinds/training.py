"""A model version, fitted on all of an experiment's snapshot."""

from core.errors import GlintError
from core.method import Extractor, Method
from glint import evaluation
from glint.methods import make_method
from glint.model import Model, provenance_extractors
from webapp import store
from webapp.experiments.models import Experiment
from webapp.jobs.models import Job
from workers.features import feature_stage, snapshot_samples
from workers.kinds.experiment import clipped_shares
from workers.stage import Payload, Save, Stage


def _experiment(job: Job) -> Experiment:
    if not job.version.result:
        raise GlintError("The experiment that this model comes from has been purged.")
    return job.version.result.experiment


def _method(job: Job) -> Method:
    return make_method(job.version.method, job.version.settings)


def extractors(job: Job) -> list[Extractor]:
    return [_method(job).extractor, *provenance_extractors(job.dataset.kind)]


def train(job: Job, payload: Payload) -> Save:
    version, experiment, method = job.version, _experiment(job), _method(job)
    assert experiment.snapshot
    kept = evaluation.training_items(
        experiment.frozen.labels, experiment.protocol, clipped_shares(experiment)
    )
    samples = {e.key: snapshot_samples(experiment.snapshot, e).take(kept) for e in extractors(job)}
    model = Model.train(
        version.method, method, samples[method.extractor.key], experiment.protocol.seed
    )
    model.remember(samples)
    version.card = model.card = version.card | model.card
    version.file = store.put(job.project_id, model.to_bytes())
    return lambda: version.save(update_fields=["card", "file"])


STAGES = [
    feature_stage(extractors, lambda job: _experiment(job).frozen.ids.tolist()),
    Stage("Training", train),
]
