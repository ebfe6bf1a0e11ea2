"""A trial's results as a table."""

import csv
import io
import re
from collections.abc import Mapping
from typing import Any

type Table = list[list[str]]
# By noise, then by system.
type TrialResults = Mapping[str, Mapping[str, Mapping[str, Any]]]

# Each measure's heading, scale and format.
_COLUMNS = {
    "sentences": ("n", 1, "d"),
    "cer": ("CER %", 100, ".1f"),
    "ratio": ("loop / this", 1, ".2f"),
    "equivalent_gain": ("equivalent gain dB", 1, "+z.1f"),
    "wer": ("WER %", 100, ".1f"),
    "estoi": ("ESTOI", 1, ".3f"),
    "haspi": ("HASPI", 1, ".3f"),
    "p808": ("P.808", 1, ".2f"),
    "dnsmos": ("DNSMOS", 1, ".2f"),
    "mcd": ("MCD dB", 1, ".2f"),
    "f0_rmse": ("F0 RMSE cents", 1, ".0f"),
    "gain": ("gain dB", 1, "+z.1f"),
    "length": ("length", 1, ".2f"),
    "pitch": ("pitch cents", 1, "+z.0f"),
    "late_gain": ("late gain dB", 1, "+z.1f"),
    "passes": ("passes", 1, ".1f"),
    "understood": ("understood %", 100, ".0f"),
    "swing": ("swing dB", 1, ".2f"),
    "last_step": ("last step dB", 1, ".2f"),
}


def _format_cell(row: Mapping[str, Any], measure: str) -> str:
    if measure not in row:
        return ""
    _, scale, spec = _COLUMNS[measure]
    values = [row[measure], *row.get(f"{measure}_interval", [])]
    mean, *bounds = (format(value * scale, spec) for value in values)
    return f"{mean} ({'–'.join(bounds)})" if bounds else mean


def build_trial_table(results: TrialResults) -> Table:
    """Return a header row, and one row for each noise and system."""
    rows = {(noise, name): row for noise in results for name, row in results[noise].items()}
    measures = [name for name in _COLUMNS if any(name in row for row in rows.values())]
    return [["noise", "system", *(_COLUMNS[name][0] for name in measures)]] + [
        [*labels, *(_format_cell(row, name) for name in measures)]
        for labels, row in rows.items()
    ]


def format_markdown(table: Table) -> str:
    """Format a table whose first row is the header."""
    rows = table[0], ["---"] * len(table[0]), *table[1:]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def build_numeric_table(by_trial: Mapping[str, TrialResults]) -> Table:
    """Return one row for each trial, noise, system and measure, with any interval."""
    return [["trial", "noise", "system", "measure", "value", "low", "high"]] + [
        [trial, noise, system, name]
        + [str(each) for each in (row[name], *row.get(f"{name}_interval", ["", ""]))]
        for trial, results in by_trial.items()
        for noise, rows in results.items()
        for system, row in rows.items()
        for name in _COLUMNS
        if name in row
    ]


def format_csv(table: Table) -> str:
    """Format a table. A cell that a spreadsheet would run as a formula stays text."""
    formula = re.compile(r"^(?=[-+=@])(?!-[\d.e-]+$)")
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerows([formula.sub("'", cell) for cell in row] for row in table)
    return buffer.getvalue()


def format_latex(table: Table) -> str:
    """Format a table whose first row is the header as a `tabular` for booktabs."""
    header, *rows = (
        " & ".join(re.sub("[%_&#$]", r"\\\g<0>", c).replace("–", "--") for c in row)
        + r" \\"
        for row in table
    )
    begin = rf"\begin{{tabular}}{{ll{'r' * (len(table[0]) - 2)}}}"
    lines = begin, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"
    return "\n".join(lines)
