"""Scripted models and judges for the concept benchmark."""

import json
from dataclasses import dataclass
from functools import cache

from runner.benchmarks.concepts.cases import load_concepts
from runner.benchmarks.data import SHIPPED
from runner.models.base import TRIAL, Model
from runner.models.chat import Reply
from runner.records import Usage
from tests.support import write

SOUND = "A sound answer."


@cache
def good_answers():
    concepts = [
        concept for language in ("zh", "en") for concept in load_concepts(SHIPPED / "concepts" / language)
    ]
    questions = [
        asked for concept in concepts for asked in concept.transfer_question + concept.compose_question
    ]
    return {SOUND, *(asked.good_answer for asked in questions), *(concept.definition for concept in concepts)}


def verdict(case_text, temper="fair"):
    case = json.loads(case_text)
    answer = case["answer"]
    if temper == "broken" or (temper == "flaky" and answer == SOUND):
        return "Looks fine to me."
    if temper == "parrot" and answer.startswith("{"):
        return f"The answer says {answer}"
    met = temper == "lenient" or answer in good_answers() or (temper == "gullible" and " met" in answer)
    word = "Partly" if answer == "Half of it." else "met" if met else "not"
    marks = {number: {"reason": f"因为 {number}", "verdict": word} for number in case["criteria"]}
    return f"```json\n{json.dumps(marks)}\n```"


@dataclass
class Judge(Model):
    temper: str = "fair"
    name: str = "judge"

    async def chat(self, request):
        return Reply(verdict(request.messages[-1].text, self.temper), usage=Usage(output_tokens=7))


@dataclass
class Says(Model):
    """Gives these replies, or for null the right one."""

    closed: str | None = None
    open: str | None = None
    definition: str | None = None
    wrong_on: str = "nothing"
    name: str = "says"

    async def chat(self, request):
        item = TRIAL.get().item
        if item.id.endswith(self.wrong_on):
            return Reply("no" if item.fits else "yes")
        said = (
            self.closed
            if item.rubric is None
            else self.definition
            if item.side == "definition"
            else self.open
        )
        return Reply((item.reference or SOUND) if said is None else said)


def scripted(role, kind, **fields):
    lines = [
        f"_target_: tests.support.concepts.{kind}",
        *(f"{key}: {json.dumps(value)}" for key, value in fields.items()),
    ]
    write(f"conf/model/{kind}.yaml", "\n".join(lines))
    return f"{role}={kind}"
