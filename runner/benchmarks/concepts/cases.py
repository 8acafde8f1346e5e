"""Concept files, read and checked."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from runner.errors import UsageError
from runner.userfiles import read_documents, validated

SUFFIXES = (".yaml", ".yml", ".json")
MOST_CONCEPTS = 10_000
PLURALS = {"transfer_questions": "transfer_question", "compose_questions": "compose_question"}


def _listed(field: str | None = None) -> BeforeValidator:
    """One entry may stand for a list, and a bare text for an entry."""

    def read(value: Any) -> list[Any]:
        entries = value if isinstance(value, list) else [] if value in ("", "null", "~") else [value]
        return [{field: entry} if field and isinstance(entry, str) else entry for entry in entries]

    return BeforeValidator(read)


Text = Annotated[str, Field(min_length=1)]
Criteria = Annotated[list[Text], Field(max_length=20), _listed()]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Example(_Strict):
    text: Text
    why: str = ""

    @model_validator(mode="before")
    @classmethod
    def _not_split_at_a_colon(cls, value: Any) -> Any:
        if isinstance(value, dict) and "text" not in value:
            raise ValueError(
                "an example is a text, or has text and why. Put quotes around one that holds a colon"
            )
        return value


class OpenQuestion(_Strict):
    question: Text
    criteria: Criteria = []
    good_answer: str | None = None
    empty_answer: str | None = None  # fluent, and worth nothing


Examples = Annotated[list[Example], _listed("text")]
OpenQuestions = Annotated[list[OpenQuestion], Field(min_length=1), _listed("question")]


class Concept(_Strict):
    concept: Text
    id: str = ""
    field: str = ""
    definition: Text
    positives: Examples = Field(min_length=1)
    negatives: Examples = Field(min_length=1)
    near_negatives: Examples = Field(min_length=1)
    near_positives: Examples = []
    transfer_question: OpenQuestions
    compose_question: OpenQuestions
    transfer_rubric: Criteria = []  # for the questions that have no criteria of their own
    compose_rubric: Criteria = []

    def model_post_init(self, _: Any) -> None:
        self.id = self.id or self.concept


def load_concepts(path: Path) -> list[Concept]:
    files = (
        sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() in SUFFIXES)
        if path.is_dir()
        else [path]
    )
    concepts: dict[str, Concept] = {}
    for file in files:
        entries = [entry for document in read_documents(file) for entry in _entries(document)]
        if not entries:
            raise UsageError(f"{file} holds no concept.")
        for number, entry in enumerate(entries, 1):
            where = f"{file}, concept {number}" if len(entries) > 1 else str(file)
            named = (
                {PLURALS.get(key, key): value for key, value in entry.items()}
                if isinstance(entry, dict)
                else entry
            )
            if isinstance(entry, dict) and len(named) < len(entry):
                raise UsageError(f"{where} has both a _question and its _questions. Give one list.")
            concept = validated(named, Concept, where)
            examples = (
                *concept.positives,
                *concept.negatives,
                *concept.near_positives,
                *concept.near_negatives,
            )
            for text, count in Counter(example.text for example in examples).items():
                if count > 1:
                    raise UsageError(f"{where} lists an example twice: {text[:60]}")
            if concepts.setdefault(concept.id, concept) is not concept:
                raise UsageError(f"{where}: '{concept.id}' is there twice. Give one of them another id.")
            if len(concepts) > MOST_CONCEPTS:
                raise UsageError(f"{path} holds more than {MOST_CONCEPTS:,} concepts, the limit.")
    if not concepts:
        raise UsageError(f"{path} holds no {', '.join(SUFFIXES)} file.")
    return [concepts[name] for name in sorted(concepts)]


def _entries(document: Any) -> list[Any]:
    if isinstance(document, dict) and list(map(str.lower, document)) == ["concepts"]:
        [document] = document.values()
    return document if isinstance(document, list) else [document] if document else []
