"""What was done to a table before its fit, in sentences."""

from typing import TYPE_CHECKING

from discrim_core.app.state.sources import Source
from discrim_core.app.ui.numbers import listed
from discrim_core.base.wording import counted

if TYPE_CHECKING:
    from discrim_core.tables import Recipe, Selection


def narrowing(source: Source) -> str:
    """Goes after the count of rows wherever that is given, since leaving rows out flatters the error."""
    preparation = source.preparation
    parts = []
    if preparation.left_out:
        parts.append(f"{len(preparation.left_out):,} left out")
    if preparation.conditions:
        parts.append(counted(len(preparation.conditions), "filter"))
    return f" ({', '.join(parts)})" if parts else ""


def codings(recipe: "Recipe") -> list[str]:
    sentences = []
    for column, (first, *others) in recipe.levels.items():
        name = recipe.name_of(column)
        if len(others) == 1:
            sentences.append(f"{name}: {first} is coded 0, and {others[0]} is coded 1.")
        elif others:
            sentences.append(f"{name}: {listed(others)} each have an indicator, against {first}.")
    return sentences


def steps_taken(source: Source) -> list[str]:
    return [step.describe(source.preparation.name_of) for step in source.steps] + codings(source.recipe)


def rows_lost(selection: "Selection") -> list[str]:
    """Accounts for every row of the table that isn't used."""
    counts = {
        "Filtered out": selection.filtered,
        "Left out by choice": selection.left_out,
        "Without a class": len(selection.unlabelled),
        "Dropped for a missing value": selection.dropped - len(selection.unlabelled),
    }
    return [f"{cause}: {counted(count, 'row')}." for cause, count in counts.items() if count]


def classes_lost(selection: "Selection") -> str:
    """For a selection in which some have `vanished`."""
    lost = listed([f"“{label}”" for label in selection.vanished])
    return f"Every row of {lost} lacks a chosen variable, so no rule can decide for it."
