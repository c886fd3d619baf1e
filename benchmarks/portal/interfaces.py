"""Each feature through each interface, at a usual size and at ten times that, with the peak memory
of the largest process: python -m benchmarks.portal.interfaces

Every timing starts with no cached features. The library runs in a process that has just started,
on every core, and its time leaves out importing Glint; the command's includes it.
"""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.portal.api import Api
from benchmarks.portal.site import peak_memory, print_table, read_folder, running_site, seconds
from detection.synthetic import write_objects, write_slides
from figures.demo import write_figures
from glint.evaluation import Protocol
from glint.methods import make_method
from tests.portal import GLINT

METHOD = {"objects": "polar-svm", "figures": "layout"}
INTERFACES = ("library", "command", "API", "page")
LIBRARY = """
from glint.parallel import cores, limit_threads
limit_threads()
import time, pathlib
from glint import load_model, study
from glint.evaluation import Protocol, Row
from glint.reading import Collection
start = time.perf_counter()
row, items = Row({method!r}), Collection([pathlib.Path({folder!r})], {kind!r}, None, cores())
{statement}
print(time.perf_counter() - start)
"""
STATEMENTS = {
    "experiment": "study.evaluate([row], items, Protocol(repeats={repeats}))",
    "train": "study.train(row, items)",
    "predict": "load_model({model!r}).predict_collection(items)",
}
REPEATS = 1


def run(command, env=None):
    """Seconds, megabytes and output."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, env=env)
        with peak_memory(process.pid) as peak:
            duration = seconds(process.wait)
        assert process.returncode == 0, command
        output.seek(0)
        return duration, peak[0], output.read()


def in_portal(site, action):
    site.shell("CachedFeatures.objects.all().delete()")
    with peak_memory(site.portal.process.pid) as peak:
        timing = seconds(action), peak[0]
    site.wait_until_idle()  # for the jobs that follow, such as splitting
    return timing


def page_experiment(site, dataset, method):
    settings = {"row0": make_method(method, {}).settings, "protocol": Protocol(repeats=REPEATS)}
    form = {
        f"{prefix}-{name}": value
        for prefix, own in settings.items()
        for name, value in own.model_dump(exclude_none=True).items()
    }
    path = f"/datasets/{dataset}/experiments/new/"
    site.wait(f"/experiments/{site.go(path, row=0, method0=method, **form)}/")


def unscored_dataset(site, kind):
    dataset = site.new_dataset(kind)
    site.shell("Dataset.objects.update(default_model=None)")
    return dataset


def ingest(site, folder, kind):
    names = ["--project", "Benchmark", "--dataset", folder.name, "--kind", kind]
    return run([*GLINT, "ingest", folder, *names], site.portal.env)[:2]


def study_rows(site, api, kind, folder):
    """Import, experiment, train and predict."""
    method, model, files = METHOD[kind], str(folder.with_suffix(".glint")), read_folder(folder)
    dataset, other = unscored_dataset(site, kind), unscored_dataset(site, kind)
    found = {}
    yield (
        "import",
        {
            "API": in_portal(site, lambda: api.upload(other, files)),
            "page": in_portal(site, lambda: site.upload(dataset, files)),
        },
    )
    commands = {
        "experiment": ["evaluate", method, folder, "--set", f"repeats={REPEATS}"],
        "train": ["train", method, folder, "-o", model],
        "predict": ["predict", model, folder],
    }
    through_api = {
        "experiment": lambda: found.update(
            result=api.experiment(dataset, method, repeats=REPEATS)[1]
        ),
        "train": lambda: found.update(version=api.train(found["result"])),
        "predict": lambda: api.predict(found["version"], dataset),
    }
    through_page = {
        "experiment": lambda: page_experiment(site, dataset, method),
        "train": lambda: site.wait(
            f"/models/{site.go('/results/{result}/train/'.format(**found))}/"
        ),
        "predict": lambda: site.wait(
            f"/runs/{site.go('/models/{version}/run/'.format(**found), dataset=other)}/"
        ),
    }
    for feature, statement in STATEMENTS.items():
        timings = {"command": run([*GLINT, *commands[feature]])[:2]}
        statement = statement.format(model=model, repeats=REPEATS)
        code = LIBRARY.format(method=method, folder=str(folder), kind=kind, statement=statement)
        _, peak, output = run([sys.executable, "-c", code])
        timings["library"] = float(output), peak
        timings["API"] = in_portal(site, through_api[feature])
        timings["page"] = in_portal(site, through_page[feature])
        yield feature, timings


def objects(site, api, folder, scale):
    write_objects(folder, slides=10 * scale, per_slide=100, seed=803)
    for feature, timings in study_rows(site, api, "objects", folder):
        if feature == "import":
            timings["command"] = ingest(site, folder, "objects")
        yield f"{feature}, {1000 * scale:,} objects", timings


def figures(site, api, folder, scale):
    write_figures(folder, articles=25 * scale, per_article=4, seed=804)
    for feature, timings in study_rows(site, api, "figures", folder):
        yield f"{feature}, {100 * scale:,} figures", timings
    yield f"split, {100 * scale:,} figures", {"command": run([*GLINT, "split", folder])[:2]}


def fields(site, api, folder, scale):
    write_slides(folder, slides=2 * scale, fields_per_slide=10, seed=805)
    files, dataset, other = read_folder(folder), *(site.new_dataset("objects") for _ in range(2))
    yield (
        f"find (the portal also imports), {20 * scale} fields",
        {
            "command": run([*GLINT, "find", folder])[:2],
            "API": in_portal(site, lambda: api.upload(other, files, as_fields=True)),
            "page": in_portal(site, lambda: site.upload(dataset, files, **{"as": "fields"})),
        },
    )


def two_workers(folder):
    """A long job on one worker process and on two."""
    write_figures(folder, articles=150, per_article=4, seed=806)
    durations = []
    for workers in ("1", "2"):
        with running_site("--workers", workers) as site:
            api, dataset = Api(site), unscored_dataset(site, "figures")
            site.upload(dataset, read_folder(folder))
            site.wait_until_idle()
            durations.append(seconds(partial(api.experiment, dataset, "bow-svm")))
    one, two = durations
    print(
        f"bow-svm on 600 figures: {one:.1f} s on one worker, {two:.1f} s on two: {one / two:.2f}x"
    )


def main():
    parts = {"objects": objects, "figures": figures, "fields": fields}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*parts, "workers"], action="append")
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    options = parser.parse_args()
    chosen = options.only or [*parts, "workers"]
    with tempfile.TemporaryDirectory() as scratch:
        with running_site() as site:
            api = Api(site)
            rows = (
                [feature, *(_cell(timings.get(name)) for name in INTERFACES)]
                for part in parts
                if part in chosen
                for scale in options.scales
                for feature, timings in parts[part](
                    site, api, Path(scratch, f"{part}{scale}"), scale
                )
            )
            print_table(["Feature", *INTERFACES], rows)
        if "workers" in chosen:
            two_workers(Path(scratch, "workers"))


def _cell(timing):
    return "{:.2f} s, {:.0f} MB".format(*timing) if timing else ""


if __name__ == "__main__":
    main()
