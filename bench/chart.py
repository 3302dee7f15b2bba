"""Draws the README's chart from the H100's rows: python3 bench/chart.py > docs/speed.svg"""

import csv
import math
from dataclasses import dataclass
from html import escape
from pathlib import Path

# As sheaf-bench measures them on that card, per nanosecond.
BYTES, FLOPS = 3011, 58000
SIZES = 4, 8, 16, 24, 32, 48, 64, 128, 256, 512
SIDE, LEFT, TOP, GAP = 160, 68, 62, 26
LOWEST, HIGHEST = 0, 5  # powers of 10
LINES = {"Sheaf": "#0b62c4", "Best of cuBLAS and cuSOLVER": "#d9600b", "The hardware's limit": "#777777"}


@dataclass(frozen=True)
class Panel:
    title: str
    case: str
    cubes: float  # its flops, in n³
    squares: float  # the numbers that it must read or write, in n²


PANELS = (
    Panel("LU", "dgetrf", 2 / 3, 2),
    Panel("Cholesky", "dpotrf", 1 / 3, 1),
    Panel("QR", "dgeqrf", 4 / 3, 2),
    Panel("Product", "dgemm", 2, 3),
)


def text(x: float, y: float, words: object, anchor: str = "middle", colour: str = "#222222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{escape(str(words))}</text>'


def height_of(rate: float) -> float:
    return TOP + SIDE * (HIGHEST - math.log10(rate)) / (HIGHEST - LOWEST)


def draw_panel(panel: Panel, left: float, rows: dict[str, dict[str, str]]) -> list[str]:
    def place_of(n: int) -> float:
        return left + SIDE * math.log(n / SIZES[0]) / math.log(SIZES[-1] / SIZES[0])

    def times(n: int) -> tuple[float, float, float]:
        row = rows[f"{panel.case}/{n}"]
        limit = max(8 * panel.squares * n**2 / BYTES, panel.cubes * n**3 / FLOPS)
        return float(row["value"]), float(row["peer_value"]), limit

    parts = [text(left + SIDE / 2, TOP - 8, panel.title)]
    parts += [text(place_of(n), TOP + SIDE + 16, n) for n in (4, 16, 64, 256)]
    for power in range(LOWEST, HIGHEST + 1):
        parts.append(f'<path d="M{left:.0f} {height_of(10**power):.0f}h{SIDE}" stroke="#e2e2e2"/>')
    for k, colour in reversed(list(enumerate(LINES.values()))):
        points = (f"{place_of(n):.1f},{height_of(panel.cubes * n**3 / times(n)[k]):.1f}" for n in SIZES)
        dashes = ' stroke-dasharray="4 3"' if k == 2 else ""
        parts.append(
            f'<polyline points="{" ".join(points)}" fill="none" stroke="{colour}" stroke-width="2"{dashes}/>'
        )
    return parts


def draw(rows: dict[str, dict[str, str]]) -> str:
    width, height = LEFT + len(PANELS) * (SIDE + GAP), TOP + SIDE + 44
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"',
        ' font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        text(8, 20, "GFlop/s in double, on an H100", "start"),
        text(width / 2, height - 8, "The order of the batch's matrices"),
    ]
    parts += [
        text(x, 20, name, "start", colour)
        for x, (name, colour) in zip((290, 360, 600), LINES.items(), strict=True)
    ]
    parts += [text(LEFT - 6, height_of(10**k) + 4, f"{10**k:,}", "end") for k in range(LOWEST, HIGHEST + 1)]
    for k, panel in enumerate(PANELS):
        parts += draw_panel(panel, LEFT + k * (SIDE + GAP), rows)
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    with (Path(__file__).parent / "results" / "h100.csv").open() as file:
        print(draw({row["case"]: row for row in csv.DictReader(file)}))
