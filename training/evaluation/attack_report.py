"""Show the attack's results beside those that Li et al., 2020 published."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from rich.table import Table

from .attack import LIMITS, Cell

# The paper's set, its accuracy before, and for each kind of generator the accuracy under attack
# and the share changed. Its Sogou and Weibo sets cannot be had, so two like them stand in.
PUBLISHED = {
    "iflytek": ("IflyTek", 60.0, {"char": (9.0, 2.7), "word": (10.0, 2.5), "piece": (11.0, 2.7)}),
    "thucnews": ("Sogou", 93.5, {"char": (15.0, 3.2), "word": (16.0, 3.0), "piece": (18.5, 4.4)}),
    "ewect": ("Weibo", 92.0, {"char": (27.0, 9.1), "word": (30.0, 8.7), "piece": (35.0, 10.2)}),
}


def table_of(cells: Sequence[Cell]) -> Table:
    headings = "Data", "Generator", "Before", "Attacked", "Changed", "Queries", "Similarity"
    table = Table(*headings, "Perplexity ×", caption="In brackets: the paper's figures")
    for cell in cells:
        if cell.top_k == LIMITS.top_k:
            data, before, by_kind = PUBLISHED[cell.data]
            attacked, changed = by_kind.get(cell.generator, by_kind["piece"])
            table.add_row(
                f"{cell.data} ({data})",
                cell.generator,
                f"{cell.before:.1f} ({before})",
                f"{cell.under_attack:.1f} ({attacked})",
                f"{cell.changed:.1f} ({changed})",
                f"{cell.queries:.0f}",
                f"{cell.similarity:.2f}",
                f"{cell.perplexity_ratio:.2f}" if cell.perplexity_ratio else "",
            )
    return table


def plot_success(cells: Sequence[Cell], path: Path) -> None:
    figure = Figure(figsize=(5, 3.2), layout="constrained")
    axes = figure.subplots()
    for data in dict.fromkeys(cell.data for cell in cells):
        own = [cell for cell in cells if (cell.data, cell.generator) == (data, "piece")]
        points = sorted((cell.top_k, cell.success) for cell in own)
        axes.plot(*zip(*points, strict=True), marker="o", label=data)
    ticks = sorted({cell.top_k for cell in cells})
    axes.set(xscale="log", xlabel="Candidates for each piece (K)", ylabel="Attacks that succeed, %")
    axes.set_xticks(ticks, map(str, ticks))
    axes.minorticks_off()
    axes.legend()
    figure.savefig(path, dpi=110)
