"""Lines with bands: interactive on a page, and still in a report."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

from sweep.reports.colours import INK, MUTED, RULE
from sweep.reports.drawing import svg_uri

BAND_OPACITY = 0.18
# Past this many lines, a legend would leave no room for the chart.
LONGEST_LEGEND = 12
# Up to this many swept values, each has its own tick.
MOST_TICKS = 8
# By their names in Plotly and in Matplotlib.
DASHES = {"solid": "-", "dot": ":", "dash": "--", "dashdot": "-."}


@dataclass(frozen=True)
class Line:
    """NaN leaves a gap. The band runs from `low` to `high`."""

    name: str
    colour: str
    x: Sequence[Any]
    y: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()
    dash: str = "solid"
    # The indices of points that are only lower bounds.
    at_least: Sequence[int] = ()


@dataclass(frozen=True)
class Chart:
    x_title: str
    y_title: str
    lines: list[Line] = field(default_factory=list)
    markers: bool = False

    @property
    def categorical(self) -> bool:
        return any(isinstance(x, str) for line in self.lines for x in line.x)

    @property
    def has_legend(self) -> bool:
        return 1 < len(self.lines) <= LONGEST_LEGEND

    def plotly(self, height: int) -> dict[str, Any]:
        """Plotly reads HTML in labels, so users' names are escaped."""
        axis = {"gridcolor": RULE, "showgrid": True, "zeroline": False, "tickfont": {"color": MUTED}}
        title = {"font": {"color": INK, "size": 13}}
        kind = "category" if self.categorical else "linear"
        layout: dict[str, Any] = {
            "height": height,
            "margin": {"l": 0, "r": 8, "t": 8, "b": 0},
            "showlegend": self.has_legend,
            "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.01, "font": {"size": 13}},
            "xaxis": axis | {"title": title | {"text": _text(self.x_title)}, "type": kind},
            "yaxis": axis | {"title": title | {"text": _text(self.y_title)}, "rangemode": "tozero"},
        }
        if (
            self.markers
            and not self.categorical
            and len(swept := {x for own in self.lines for x in own.x}) <= MOST_TICKS
        ):
            layout["xaxis"] |= {"tickvals": sorted(swept)}
        bands = [_band(line) for line in self.lines if len(line.low)]
        return {"data": bands + [self._trace(line) for line in self.lines], "layout": layout}

    def _trace(self, line: Line) -> dict[str, Any]:
        symbols = ["triangle-up-open" if i in line.at_least else "circle" for i in range(len(line.x))]
        return {
            "name": _text(line.name),
            "legendgroup": _text(line.name),
            "x": [_text(x) for x in line.x],
            "y": list(line.y),
            "mode": "lines+markers" if self.markers else "lines",
            "line": {"color": line.colour, "width": 2.5, "dash": line.dash},
            "marker": {"size": 8, "symbol": symbols} if self.markers else {},
            "yhoverformat": ",.3~r",
            "hoverlabel": {"namelength": -1},
        }

    def uri(self, inches: tuple[float, float] = (7.4, 3.0)) -> str:
        from matplotlib.figure import Figure

        figure = Figure(inches, layout="constrained")
        axes, drawn = figure.add_subplot(), []
        for line in self.lines:
            x, style = [_no_maths(x) for x in line.x], DASHES[line.dash]
            drawn += axes.plot(x, line.y, style + "o" * self.markers, color=line.colour, ms=4)
            for i in line.at_least:
                axes.plot([x[i]], [line.y[i]], "^", color=line.colour, mfc="white", ms=8)
            if len(line.low):
                axes.fill_between(x, line.low, line.high, color=line.colour, alpha=BAND_OPACITY, lw=0)
        axes.set_xlabel(_no_maths(self.x_title), color=INK, size=9)
        axes.set_ylabel(_no_maths(self.y_title), color=INK, size=9)
        axes.set_ylim(bottom=0)
        axes.grid(color=RULE)
        axes.tick_params(length=0, colors=MUTED, labelsize=8)
        axes.spines[:].set_visible(False)
        if self.has_legend:
            names = [_no_maths(line.name) for line in self.lines]
            figure.legend(drawn, names, loc="outside upper center", ncols=3, frameon=False, fontsize=8)
        figure.savefig(file := io.StringIO(), format="svg", metadata={"Date": None})
        return svg_uri(file.getvalue())


def _band(line: Line) -> dict[str, Any]:
    known = [i for i, low in enumerate(line.low) if low == low]
    return {
        "legendgroup": _text(line.name),
        "x": [_text(line.x[i]) for i in (*known, *reversed(known))],
        "y": [line.low[i] for i in known] + [line.high[i] for i in reversed(known)],
        "mode": "none",
        "fill": "toself",
        "fillcolor": line.colour,
        "opacity": BAND_OPACITY,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _text(value: Any) -> Any:
    return escape(value, quote=False) if isinstance(value, str) else value


def _no_maths(value: Any) -> Any:
    """Matplotlib would typeset what stands between dollar signs."""
    return value.replace("$", r"\$") if isinstance(value, str) else value
