"""The report as one HTML file that loads nothing else."""

from html import escape

from qagplus_loadtest.plots import plots
from qagplus_loadtest.report import Report
from qagplus_loadtest.tables import Table, summary, tables

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>QAG+ load test</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h2, figcaption { font-size: 1.05rem; font-weight: 600; margin: 1.5rem 0 .4rem }
p { margin: .2rem 0 }
section { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .25rem 1.5rem .25rem 0; border-bottom: 1px solid #ddd }
th { font-weight: 400; color: #555 }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); gap: 0 2rem }
figure { margin: 0; break-inside: avoid }
svg { width: 100%; height: auto }
</style>
<h1>QAG+ load test</h1>"""


def as_html(report: Report) -> str:
    parts = [_HEAD, *(f"<p>{escape(line)}</p>" for line in summary(report))]
    parts += ["<ul>", *(f"<li>{escape(note)}</li>" for note in report.notes), '</ul><div class="plots">']
    parts += [f"<figure><figcaption>{escape(caption)}</figcaption>{svg}</figure>" for caption, svg in plots(report)]
    parts += ["</div>", *map(_table, tables(report))]
    if report.models:
        headings = [name.title() for name in report.models[0]]
        parts.append(_table(Table("Models", [headings, *(list(model.values()) for model in report.models)])))
    return "\n".join([*parts, "</html>\n"])


def _table(table: Table) -> str:
    def row(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = row(table.rows[0], "th") + "".join(row(cells, "td") for cells in table.rows[1:])
    return f"<section><h2>{escape(table.title)}</h2><table>{body}</table></section>"
