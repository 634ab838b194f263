"""How a setting is declared. One declaration drives files, `--set`, sweeps, sliders and the reference."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator
from pydantic.fields import FieldInfo


@dataclass(frozen=True)
class Setting:
    """What is known about a setting, beyond its type and default."""

    meaning: str
    low: float | None = None
    high: float | None = None
    live: bool = False  # a change takes effect in mid-run; any other change restarts the run
    slider: tuple[float, ...] = ()  # the values that its slider stops at

    @property
    def span(self) -> str:
        ends = [end for end in (self.low, self.high) if end is not None]
        return " to ".join(f"{end:,}" if isinstance(end, int) else f"{end:g}" for end in ends)


def setting(
    default: Any,
    meaning: str,
    low: float | None = None,
    high: float | None = None,
    *,
    live: bool = False,
    slider: tuple[float, ...] = (),
) -> Any:
    field = Field(default, description=meaning, ge=low, le=high)
    field.metadata.append(Setting(meaning, low, high, live, slider))
    return field


def default_of(declared: Any) -> Any:
    """Return the default of a `setting(...)`, or a plain default as it is."""
    return declared.default if isinstance(declared, FieldInfo) else declared


class Table(BaseModel):
    """A TOML table of settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _true_is_no_number(cls, value: Any, info: ValidationInfo) -> Any:
        is_number = cls.about(str(info.field_name)).low is not None
        return str(value).lower() if is_number and isinstance(value, bool) else value

    @classmethod
    def about(cls, key: str) -> Setting:
        return next(item for item in cls.model_fields[key].metadata if isinstance(item, Setting))

    @classmethod
    def declaration_of(cls, key: str, meaning: str = "") -> Any:
        """Return a copy of a setting's declaration, for another table."""
        about = cls.about(key)
        return setting(cls.model_fields[key].default, **asdict(replace(about, meaning=meaning or about.meaning)))
