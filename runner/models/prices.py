"""What tokens cost."""

import csv

from pydantic import BaseModel, ConfigDict, Field

from runner.records import Usage


class Price(BaseModel):
    """In USD for a million tokens. Cached tokens cost as much as other input, unless stated."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(None, ge=0)
    cache_write: float | None = Field(None, ge=0)
    date: str | None = None

    @classmethod
    def listed(cls, table: str | None, name: str) -> "Price | None":
        """A model's row in the `price_list` of a config."""
        for row in csv.DictReader((table or "").strip().splitlines(), skipinitialspace=True):
            if row.pop("name", None) == name:
                return cls.model_validate({key: value for key, value in row.items() if value != "-"})
        return None

    def of(self, usage: Usage) -> float:
        return (
            usage.input_tokens * self.input
            + usage.cache_read_tokens * (self.input if self.cache_read is None else self.cache_read)
            + usage.cache_write_tokens * (self.input if self.cache_write is None else self.cache_write)
            + usage.output_tokens * self.output
        ) / 1e6
