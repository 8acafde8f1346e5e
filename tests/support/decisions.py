"""Agents with planted pass rates and prices, on tasks in two categories."""

from dataclasses import dataclass

from runner.models.base import TRIAL, Model
from runner.models.chat import Reply
from runner.records import Usage
from tests.support import write
from tests.support.terminal import FIX, users_task

ASKED = []


@dataclass
class Planted(Model):
    """Solves the first so many tasks of each category, in one priced call and a free one."""

    name: str
    easy: int
    hard: int
    price: float

    def paid(self):
        return True

    def pinned(self):
        return True

    async def chat(self, request):
        trial = TRIAL.get()
        if len(request.messages) > 2:
            return Reply(f"This was {self.name}.", usage=Usage(cost=0), seconds=1)
        ASKED.append((trial.item.id, trial.repeat, self.name))
        category, number = trial.item.id.split("-")
        command = FIX if int(number) < getattr(self, category) else "ls"
        return Reply(f"```bash\n{command}\n```", usage=Usage(cost=self.price), seconds=1)


def planted():
    """model=cheap passes 5 easy tasks and 1 hard one, for $0.01; model=strong, 5 and 5, for $0.10."""
    for name, hard, price in (("cheap", 1, 0.01), ("strong", 5, 0.1)):
        fields = f"name: {name}\neasy: 5\nhard: {hard}\nprice: {price}"
        write(f"conf/model/{name}.yaml", f"_target_: tests.support.decisions.Planted\n{fields}")
    for category in ("easy", "hard"):
        for number in range(5):
            ask = users_task(
                f"{category}-{number}", category=category, verify={"command": "grep -q + calc.py"}
            )
    ASKED.clear()
    return [*ask[:-1], "repeats=2"]
