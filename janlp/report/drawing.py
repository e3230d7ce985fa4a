"""The pictures, as SVG: the network and the map."""

from typing import Any, NamedTuple

import numpy as np

from janlp.plot.boxes import place_labels
from janlp.plot.communities import Network
from janlp.plot.layout import lay_out
from janlp.plot.style import colour, term_label, width_in_ems
from janlp.report.choices import Choices
from janlp.report.markup import Html, tag

WIDTHS = {"wide": 800, "narrow": 340}
_MARGIN = 6
_LEAST_BOX_PIXELS = 18.1
_MAP_HEIGHT, _MAP_MARGIN = 560, 36


def network_svg(graph: Network, shape: str, choices: Choices, words: dict[str, str]) -> Html:
    """Draw the network for a wide or a narrow screen."""
    labels = [term_label(term, words, 11) for term in graph.terms]
    fonts = 13 + (6 if shape == "wide" else 3) * graph.prominence
    lengths = np.array([width_in_ems(label) for label in labels]) * fonts
    sizes = np.column_stack([lengths + 14, fonts + 11])
    centres, (width, height) = lay_out(graph, sizes, width=WIDTHS[shape])
    numbers = [choices.term(term) for term in graph.terms]
    lines = []
    for (source, target), strength in zip(graph.edges, graph.strengths, strict=True):
        community, other = graph.communities[[source, target]]
        line = tag(
            "path.edge",
            d="M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*centres[source], *centres[target]),
            stroke_width=f"{1.2 + 3 * strength:.1f}",
            style=f"--colour:{colour(community)}" if community == other else False,
            data_ends=f"{numbers[source]} {numbers[target]}",
        )
        lines.append(line)
    nodes = [
        _node(
            "g.node",
            labels[node],
            centres[node],
            sizes[node],
            fonts[node],
            style=f"--colour:{colour(graph.communities[node])}",
            **choices.offer(numbers[node]),
        )
        for node in np.argsort(graph.communities, kind="stable")
    ]
    frame = max(width, WIDTHS[shape]) + 2 * _MARGIN
    return tag(
        f"svg.network.{shape}",
        [lines, nodes],
        viewBox=f"{(width - frame) / 2:.1f} {-_MARGIN} {frame:.1f} {height + 2 * _MARGIN:.1f}",
        style=f"min-width:{frame * _LEAST_BOX_PIXELS / sizes[:, 1].min():.0f}px",
        role="group",
        aria_label=words["network"],
    )


class Point(NamedTuple):
    """A group or a term on the map."""

    label: str
    is_group: bool
    attributes: dict[str, Any]


def map_svg(
    places: np.ndarray, points: list[Point], shape: str, words: dict[str, str]
) -> tuple[Html, bool]:
    """Draw `points` at `places`, on one scale, for a wide or a narrow `shape` of screen.

    A term is only its label, so that none can stand by another's dot. One that finds no room at
    its place is left out. A group that finds none has a line to its place. The flag tells
    whether most labels stand at their places.
    """
    is_group = np.array([point.is_group for point in points])
    fonts = np.where(is_group, 14, 12.5 if shape == "wide" else 11.5)
    lengths = np.array([width_in_ems(point.label) for point in points]) * fonts
    sizes = np.column_stack([lengths + np.where(is_group, 14, 4), fonts + 7 + 4 * is_group])
    frame, places = np.array([WIDTHS[shape], _MAP_HEIGHT], float), places * (1, -1)
    low, high = places.min(axis=0), places.max(axis=0)
    scale = ((frame - 2 * _MAP_MARGIN) / np.maximum(high - low, 1e-9)).min()
    frame[1] = max(frame[1] / 2, (high - low)[1] * scale + 2 * _MAP_MARGIN)
    origin = frame / 2 - (low + high) / 2 * scale
    spots = origin + places * scale
    reaches = np.where(is_group, np.inf, 1.2 * sizes[:, 1])
    centres = place_labels(spots.clip(sizes / 2, frame - sizes / 2), sizes, frame, 0, reaches)
    centres = np.where(np.isnan(centres) & is_group[:, None], spots, centres)
    axes = "M0 {1:.1f}H{2:.0f}M{0:.1f} 0V{3:.0f}".format(*origin, *frame)
    marks, nodes = [tag("path.axis", d=axes)], []
    for n in np.flatnonzero(~np.isnan(centres[:, 0])):
        kind, shade = ("g.node.group", "requests") if is_group[n] else ("g.node", "accent")
        style = f"--colour:var(--{shade})"
        if is_group[n] and (np.abs(centres[n] - spots[n]) > sizes[n] / 2 + 1).any():
            line = "M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*spots[n], *centres[n])
            marks.append(tag("path.leader", d=line))
        label, _, attributes = points[n]
        nodes.append(_node(kind, label, centres[n], sizes[n], fonts[n], style=style, **attributes))
    box = "0 0 {:.0f} {:.0f}".format(*frame)
    svg = tag(f"svg.map.{shape}", marks, nodes, viewBox=box, role="group", aria_label=words["map"])
    is_near = np.linalg.norm(centres - spots, axis=1) <= sizes.max(axis=1)
    return svg, bool(is_near[is_group].all() and is_near[~is_group].sum() >= (~is_group).sum() / 3)


def _node(
    kind: str, label: str, centre: np.ndarray, size: np.ndarray, font: float, **attributes: Any
) -> Html:
    wide, high = size.round(1)
    box = tag("rect", x=-wide / 2, y=-high / 2, width=wide, height=high, rx=9)
    # A set length keeps a label inside its box, whichever font the reader has.
    fit = {"textLength": f"{width_in_ems(label) * font:.1f}", "lengthAdjust": "spacingAndGlyphs"}
    text = tag("text", label, font_size=f"{font:.1f}", lang="ja", **fit)
    place = "translate({:.1f} {:.1f})".format(*centre)
    return tag(kind, box, text, transform=place, role="button", tabindex=0, **attributes)
