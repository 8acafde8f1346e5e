"""What a run used and paid, from its ledger of calls."""

from collections import defaultdict
from collections.abc import Sequence

from runner.records import Call, Usage


def by_role_and_model(calls: Sequence[Call]) -> dict[str, dict[str, Usage]]:
    paid: defaultdict[str, defaultdict[str, list[Usage]]] = defaultdict(lambda: defaultdict(list))
    for call in calls:
        if not call.reused:
            paid[call.role][call.model].append(call.usage)
    return {
        role: {model: Usage.total(used) for model, used in models.items()} for role, models in paid.items()
    }


def usage_metrics(calls: Sequence[Call]) -> dict[str, float]:
    """The evaluated model's go under plain keys; a judge's, under `judge_`."""
    metrics: dict[str, float] = {}
    for role in dict.fromkeys(call.role for call in calls):
        own = [call for call in calls if call.role == role]
        paid = Usage.total(call.usage for call in own if not call.reused)
        if not paid.calls and Usage.total(call.usage for call in own).cost is not None:
            paid.cost = 0.0  # priced, and all of it reused
        found = paid.model_dump(exclude_none=True) | {"reused": sum(call.reused for call in own)}
        if attempts := sum(1 + call.usage.retries for call in own if not call.reused):
            found["rate_limit_rate"] = paid.rate_limits / attempts
        metrics |= {key if role == "model" else f"{role}_{key}": value for key, value in found.items()}
    return metrics


def changed_models(calls: Sequence[Call]) -> list[str]:
    """A warning for each role whose replies don't all name one model, unless it is a router."""
    named: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for call in calls:
        if call.answer and call.answer.get("answered_by") and "route" not in call.answer["native"]:
            named[call.role][call.model] = None
    return [
        f"The {role} changed during the run: its replies name {', '.join(models)}."
        for role, models in named.items()
        if len(models) > 1
    ]
