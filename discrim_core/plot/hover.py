"""What a figure that stands alone says about the thing under the pointer."""

from collections.abc import Sequence

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.plot.decisions import decisions_of
from discrim_core.plot.emitters import Group, Spec
from discrim_core.plot.figure import plain
from discrim_core.plot.picture import UNLABELLED, Picture
from discrim_core.plot.style import Look, shorten

_LONGEST_NAME = 48  # characters


class Hover:
    """The texts for a picture that has a rule. `row_names` has one name for each of its rows."""

    def __init__(self, picture: Picture, row_names: Sequence[str], look: Look) -> None:
        assert picture.rule is not None
        self._picture = picture
        self._rule = picture.rule
        self._row_names = row_names
        self._look = look
        self._decisions = decisions_of(picture.rule, picture.colours, look)
        self._titles = [_safe(decision.title) for decision in self._decisions]
        self._axis_names = [_safe(name) for name in picture.axis_names]

    def of(self, trace: Spec) -> Spec:
        """The properties to add to a trace, going by the name and the group that it was drawn with."""
        match trace.get("name", "").split():
            case ["region", decision]:
                return self._region(int(decision))
            case ["wall", decision]:
                return {"hoverinfo": "text", "hovertext": self._deciding(int(decision))}
            case ["surface", first, second]:
                text = f"Boundary between {self._titles[int(first)]} and {self._titles[int(second)]}"
                return {"hoverinfo": "text", "hovertext": text}
            case ["mean"]:
                return {"hoverinfo": "text", "hovertext": self._mean(self._code(trace["legendgroup"]))}
            case ["points"]:
                return {"hoverinfo": "text", "hovertext": self._rows(self._of_class(trace["legendgroup"]))}
            case ["mistakes"]:  # in 3-D a ring would hide its point from the pointer
                return {"hoverinfo": "text", "hovertext": self._rows(self._picture.mistakes())}
        return {"hoverinfo": "skip"}

    def _code(self, group: Group) -> int:
        return self._picture.colours.index(group) if isinstance(group, int) else UNLABELLED

    def _of_class(self, group: Group) -> Integers:
        assert self._picture.rows is not None
        return np.flatnonzero(self._picture.rows.codes == self._code(group))

    def _deciding(self, index: int) -> str:
        return f"Decide {self._titles[index]}" if self._decisions[index].is_class else self._titles[index]

    def _region(self, index: int) -> Spec:
        decision = self._decisions[index]
        # Plotly puts the label just outside the region, so its colour has to say whose it is.
        label = {
            "bgcolor": decision.colour,
            "bordercolor": self._look.paper,
            "font": {"color": self._look.paper},
        }
        return {"hoverinfo": "text", "hoveron": "fills", "text": self._deciding(index), "hoverlabel": label}

    def _values(self, point: Floats) -> list[str]:
        # A value far from the origin needs more digits to tell it from the rest of the window.
        remoteness = np.abs(point) / np.ptp(self._picture.window, axis=1)
        digits = 5 + np.log10(np.maximum(remoteness, 1)).astype(int)
        values = [
            f"{value + 0.0:.{count}g}".replace("-", "−") for value, count in zip(point, digits, strict=True)
        ]
        return [f"{name} = {value}" for name, value in zip(self._axis_names, values, strict=True)]

    def _mean(self, code: int) -> str | list[str]:
        clusters = self._picture.problem.clusters
        own = clusters.members[code]
        title = self._titles[code]
        if len(own) == 1:
            return "<br>".join([f"<b>Mean of {title}</b>", *self._values(clusters.means[own.start])])
        headings = (f"<b>Cluster of {title}, weight {weight:.3g}</b>" for weight in clusters.weights[own])
        return [
            "<br>".join([heading, *self._values(mean)])
            for heading, mean in zip(headings, clusters.means[own], strict=True)
        ]

    def _rows(self, chosen: Integers | None) -> list[str]:
        assert self._picture.rows is not None and chosen is not None
        rows = self._picture.rows.take(chosen)
        decided = self._rule.decide(rows.points)
        texts = []
        for row, point, code, decision in zip(chosen, rows.points, rows.codes, decided, strict=True):
            lines = [f"<b>{_safe(self._row_names[row])}</b>"]
            if code != UNLABELLED:
                lines.append(f"Class: {self._titles[code]}")
            lines.append(f"Decision: {self._titles[decision]}")
            texts.append("<br>".join(lines + self._values(point)))
        return texts


def _safe(name: str) -> str:
    return plain(shorten(name, _LONGEST_NAME))
