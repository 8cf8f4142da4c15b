"""The base of every immutable value that comes from a browser, a link or a file."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_NAME

Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
Coordinate = Annotated[float, Field(gt=-1e90, lt=1e90)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]

# What a message calls a field whose own name is no noun, or isn't the one on screen.
_CALLED = {"k": "number of neighbours", "blend": "pooling λ", "shrink": "shrinkage γ"}


class Frozen(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, ignored_types=(cached_property,)
    )

    @classmethod
    def parse(cls, data: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(explain(error)) from None

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A new value. A dictionary merges into the part that it names; anything else replaces it."""
        data = self.model_dump()
        for key, value in changes.items():
            merging = isinstance(value, dict) and isinstance(data.get(key), dict)
            data[key] = data[key] | value if merging else value
        return self.parse(data)


def explain(error: ValidationError) -> str:
    """The first fault, as a sentence."""
    fault = error.errors(include_url=False, include_input=False)[0]
    if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
        return str(cause)
    field = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "value")
    subject = f"The {_CALLED.get(field) or field[:40].replace('_', ' ')}"
    if fault["type"] == "missing":
        return f"{subject} must be given."
    if fault["type"] == "extra_forbidden":
        return f"There is no setting “{field[:40]}”."
    if fault["type"] == "int_from_float":
        return f"{subject} must be a whole number."
    requirement = fault["msg"].partition(" should ")[2]
    requirement = requirement.replace("greater than or equal to", "at least")
    requirement = requirement.replace("less than or equal to", "at most")
    return f"{subject} must {requirement}." if requirement else f"{subject} is not valid."
