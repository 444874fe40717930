"""Typeset tables as LaTeX (booktabs and amsmath) and as Markdown."""

import re
from dataclasses import dataclass

import pandas as pd

_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"[": "{[}"}  # at the start of a row, it would parse as an argument of the preceding \\
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
)
# An escaped character, math, code, or bold text.
_MARKUP = re.compile(r"(\\[\\$`*<\[&~_]|\$[^$]+\$|`[^`]+`|\*\*[^*]+\*\*)")
_MAX_FLOAT_ROWS = 40
_GREEK_LETTER_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau "
    "upsilon varphi chi psi omega"
)
_MARKDOWN_SPECIAL_CHARACTERS = re.compile(r"[\\$`*<\[&~]|(?<![^\W_])_|_(?![^\W_])")
# pdfLaTeX supports these characters only in math mode.
_MATH_SYMBOLS = {
    chr(ord("α") + index): "\\" * (name != "o") + name
    for index, name in enumerate(_GREEK_LETTER_NAMES.split())
}
_MATH_SYMBOLS |= {"Δ": r"\Delta", "≤": r"\le", "≥": r"\ge", "−": "-", "√": r"\surd"}
_LATEX_ESCAPES |= str.maketrans({character: f"${code}$" for character, code in _MATH_SYMBOLS.items()})


@dataclass(frozen=True)
class TableBlock:
    """One typeset table. The caption, headings and cells may contain $math$, `code` and **bold**."""

    caption: str
    cells: pd.DataFrame
    alignment: str  # LaTeX's column specification

    @property
    def is_long(self) -> bool:
        """Whether the table may exceed one page."""
        return len(self.cells) > _MAX_FLOAT_ROWS


@dataclass(frozen=True)
class TypesetTable:
    """A table's data and its typeset form."""

    data: pd.DataFrame  # tidy and unrounded, for the .csv file
    blocks: tuple[TableBlock, ...]


def escape_markup(text: str) -> str:
    """Escape a user-supplied `text` for a caption or cell, so that it is not parsed as math or markup."""
    return _MARKDOWN_SPECIAL_CHARACTERS.sub(r"\\\g<0>", text)


def escape_latex(text: str) -> str:
    """Escape the characters of `text` that are special in LaTeX."""
    return text.translate(_LATEX_ESCAPES)


def render_latex(block: TableBlock, note: str) -> str:
    """Render `block` as a `table` float, or as a `longtable` if it is long, followed by the plain text `note`."""
    heading, *rows = (
        " & ".join(map(_convert_markup_to_latex, row)) + r" \\" for row in _list_text_rows(block)
    )
    header_lines = [r"\toprule", heading, r"\midrule"]
    caption = rf"\caption{{{_convert_markup_to_latex(block.caption)}}}"
    if block.is_long:
        footer_line = rf"\multicolumn{{{block.cells.shape[1]}}}{{c}}{{\scriptsize {escape_latex(note)}}}"
        begin = rf"{{\footnotesize\begin{{longtable}}{{{block.alignment}}}"
        first_page_lines = [begin, rf"{caption} \\", *header_lines, r"\endfirsthead"]
        running_lines = [*header_lines, r"\endhead", r"\bottomrule", footer_line, r"\endfoot"]
        return "\n".join([*first_page_lines, *running_lines, *rows, r"\end{longtable}}", ""])
    opening_lines = [r"\begin{table}[htbp]", r"\centering\footnotesize", caption, r"\smallskip"]
    begin = rf"\begin{{tabular}}{{{block.alignment}}}"
    tabular_lines = [begin, *header_lines, *rows, r"\bottomrule", r"\end{tabular}"]
    note_line = rf"\par\smallskip{{\scriptsize {escape_latex(note)}}}"
    return "\n".join([*opening_lines, *tabular_lines, note_line, r"\end{table}", ""])


def render_markdown(block: TableBlock) -> str:
    """Render `block` as its caption followed by a Markdown table."""
    heading, *rows = (
        "| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in _list_text_rows(block)
    )
    return "\n".join([block.caption, "", heading, "|" + " --- |" * block.cells.shape[1], *rows, ""])


def _list_text_rows(block: TableBlock) -> list[list[str]]:
    return [[str(cell) for cell in row] for row in [block.cells.columns, *block.cells.to_numpy()]]


def _convert_markup_to_latex(text: str) -> str:
    parts = []
    for index, token in enumerate(_MARKUP.split(text)):
        if index % 2 == 0:
            parts.append(escape_latex(token))
        elif token[0] == "\\":
            parts.append(escape_latex(token[1]))
        elif token[0] == "*":
            parts.append(rf"\textbf{{{escape_latex(token[2:-2])}}}")
        else:
            parts.append(token if token[0] == "$" else rf"\texttt{{{escape_latex(token[1:-1])}}}")
    return "".join(parts)
