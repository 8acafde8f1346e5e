import pytest

from runner.models.structured import find_object

SCHEMA = {"type": "object", "properties": {"verdict": {"type": "string", "enum": ["met", "not"]}}}


@pytest.mark.parametrize("tags", ["<think> </think>", "<thinking> </thinking>", "[THINK] [/THINK]"])
def test_a_verdict_drafted_in_a_thought_is_no_verdict(tags):
    opens, closes = tags.split()
    draft = f'{opens}Perhaps {{"verdict": "met"}}, but'
    assert find_object(draft, SCHEMA) is None
    assert find_object(f"{draft}{closes}I can't say.", SCHEMA) is None
    assert find_object(f'{draft}{closes}{{"verdict": "Not"}}', SCHEMA) == {"verdict": "not"}
