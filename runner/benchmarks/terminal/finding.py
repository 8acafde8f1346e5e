"""Finds the tasks in a folder, in our format and in Harbor's."""

import os
from pathlib import Path

from runner.benchmarks.terminal.harbor.task import HARBOR_FILE, load_harbor_task
from runner.benchmarks.terminal.tasks import TASK_FILE, Task, load_task
from runner.errors import UsageError

MOST_TASKS = 10_000
READERS = {TASK_FILE: load_task, HARBOR_FILE: load_harbor_task}


def load_tasks(folder: Path, network: bool = False) -> list[Task]:
    """`network` is whether the user grants other people's tasks and Dockerfiles what they ask for."""
    if not folder.is_dir():
        raise UsageError(f"There is no folder of tasks at {folder}.")
    tasks: dict[str, Task] = {}
    for parent, children, files in os.walk(folder):
        read = next((reader for name, reader in READERS.items() if name in files), None)
        children[:] = [] if read else sorted(name for name in children if not name.startswith("."))
        if read:
            task = read(Path(parent), network)
            if (twin := tasks.setdefault(task.spec.task_id, task)) is not task:
                raise UsageError(f"{task.folder} and {twin.folder} are both '{task.spec.task_id}'.")
        elif misnamed := [name for name in files if name.lower() in ("task.yml", *READERS)]:
            raise UsageError(
                f"{Path(parent, misnamed[0])} would be left out: a task's file is {' or '.join(READERS)}."
            )
        if len(tasks) > MOST_TASKS:
            raise UsageError(f"{folder} holds more than {MOST_TASKS:,} tasks, the limit.")
    if not tasks:
        raise UsageError(f"{folder} holds no folder with a {' or a '.join(READERS)}. `tasks new` makes one.")
    return [tasks[name] for name in sorted(tasks)]
