"""The top of an exported script: what it needs, and its import lines."""

import re

_ALIASES = {"np": "numpy", "pd": "pandas"}
_IMPORTS = {
    "io": ["BytesIO"],
    "pathlib": ["Path"],
    "discrim_core": ["Problem"],
    "discrim_core.model.fitting": ["fit_codes"],
    "discrim_core.model.variables": ["Variables"],
    "discrim_core.rivals.fitting": ["fit_rival"],
    "discrim_core.samples.canonical": ["Canonical"],
    "discrim_core.samples.comparison": ["baseline_on", "compare", "compare_with_baseline"],
    "discrim_core.samples.folds": ["group_codes", "joined", "make_folds"],
    "discrim_core.samples.log_odds": ["log_odds"],
    "discrim_core.samples.recipes": ["Recipe", "learn"],
    "discrim_core.samples.repeats": ["find_repeats"],
    "discrim_core.samples.rows": ["Rows"],
    "discrim_core.samples.selection": ["split_rows"],
    "discrim_core.samples.simulate": ["fit_simulated", "simulate"],
    "discrim_core.samples.stepwise": ["Thresholds", "narrowed", "variable_table"],
    "discrim_core.samples.tally": ["Tally"],
    "discrim_core.samples.validation": ["validate"],
    "discrim_core.tables": [
        *("Keep", "LeaveOut", "ReadOptions", "Rename", "Transform"),
        *("match_cases", "read_bytes", "read_table", "select"),
    ],
}


_INSTALLING = """It needs the package discrim_core, which is not on PyPI. To install it, run
`pip install .` in a clone of Discrim's repository."""


def opening_of(origin: str) -> str:
    """The script's docstring."""
    return f'"""Exported from {origin}. Rows of every matrix are true classes.\n\n{_INSTALLING}\n"""'


def imports_of(body: str) -> str:
    """Of the names that `body` mentions: the standard library's, then other packages', then Discrim's."""
    mentioned = set(re.findall(r"\b[A-Za-z_]+(?=[(.,])", body))
    lines = {
        module: f"from {module} import {', '.join(used)}"
        for module, names in _IMPORTS.items()
        if (used := [name for name in names if name in mentioned])
    }
    standard = [line for module, line in lines.items() if not module.startswith("discrim_core")]
    others = [f"import {module} as {alias}" for alias, module in _ALIASES.items() if alias in mentioned]
    own = [line for module, line in lines.items() if module.startswith("discrim_core")]
    return "\n\n".join("\n".join(block) for block in (standard, others, own) if block)
