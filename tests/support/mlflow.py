from pathlib import Path

from mlflow import MlflowClient

from runner.tracker import Store


def client():
    return MlflowClient(Store.of(Path("outputs")).uri)


def tracked_runs():
    """Parents first, then by age."""
    experiments = [experiment.experiment_id for experiment in client().search_experiments()]
    runs = client().search_runs(experiments)
    return sorted(runs, key=lambda run: ("folder" in run.data.tags, run.info.start_time, run.info.end_time))
