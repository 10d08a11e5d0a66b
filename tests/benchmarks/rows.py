"""One line of the table of results."""

from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    ours: float
    unit: str = ""
    peer: float | None = None  # with one, `must` and `aim` are ratios to it
    must: float | None = None
    aim: float | None = None
    higher_is_better: bool = False

    def cells(self):
        value = self.ours / self.peer if self.peer else self.ours
        sign = -1 if self.higher_is_better else 1
        met = [goal is not None and sign * value <= sign * goal for goal in (self.must, self.aim)]
        verdict = "" if self.must is None else "aim met" if met[1] else "met" if met[0] else "MISSED"
        goals = [
            "" if goal is None else f"{goal:g}{'x' if self.peer else ''}" for goal in (self.must, self.aim)
        ]
        against = [self._shown(self.peer), f"{value:.2f}x"] if self.peer else ["", ""]
        return [self.measure, self._shown(self.ours), *against, *goals, verdict]

    def _shown(self, value):
        return f"{value:,.0f} {self.unit}" if value >= 100 else f"{value:.3g} {self.unit}".strip()


HEADER = "| Measure | vaultkit | Peer | Ratio | Must | Aim | |\n|---|---|---|---|---|---|---|"
