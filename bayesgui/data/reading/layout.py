"""Where the table is among the rows of a text file or a sheet, and what heads its columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from bayesgui import words
from bayesgui.data.options import Options
from bayesgui.data.reading import header, orange
from bayesgui.data.reading.cells import Heading
from bayesgui.data.reading.pattern import Pattern, Row, extent


@dataclass(frozen=True)
class Layout:
    pattern: Pattern
    top: int  # the table's first row
    start: int  # the first row of data
    headings: list[Heading]
    notes: list[str]
    names: Row  # the header's first row, as written
    exact: bool  # whether the user or the file has said which rows are data
    missing: tuple[str, ...] | None = None  # the format's own words for no value

    @property
    def header(self) -> bool:
        return bool(self.names)


def find_layout(
    rows: Sequence[Row], options: Options, exact_width: bool = False, above: Sequence[Row] = ()
) -> Layout:
    """Find the headings and where the data begin.

    `rows` has a filled cell. `above` is the file's first rows, if the user's range left them out.
    """
    pattern, exact = Pattern(rows, exact_width), options.rows is not None
    filled = [index for index, row in enumerate(rows) if any(row)]
    declared = orange.three_rows(rows[filled[0] :])
    if declared and options.header is not False:
        top = filled[0]
        return Layout(pattern, top, top + 3, declared, [], rows[top], True, orange.MISSING)
    if exact_width:
        rows = [header.without_label(row, pattern) for row in rows]
    plain = [index for index in filled if not pattern.is_comment(rows[index])] or filled
    top = plain[0] if exact else _top_row(rows, plain, pattern)
    places = [index for index in plain if index >= top]
    table = [rows[index] for index in places]
    skipped = [rows[index] for index in filled if index < top]
    count, notes = int(bool(options.header)), list[str]()
    if options.header is None:
        verdict = header.judge(table[0], table[1:], pattern)
        comment = header.commented(skipped[-1], table, pattern) if skipped else ()
        earlier = _above(above, rows, pattern)
        # Over words alone, the file's own header is better evidence than a few chosen rows.
        count = verdict.names and not (earlier and not (pattern.numeric and verdict.sure))
        if earlier and not count:
            notes = _skipped(skipped, "above")
            return Layout(pattern, top, top, earlier.headings, notes, earlier.names, exact)
        if comment and not count:
            notes = _skipped(skipped[:-1], "above")
            return Layout(pattern, top, top, _headings(comment, pattern), notes, comment, exact)
        if not verdict.sure:
            notes.append(
                f"The line {words.quoted(', '.join(table[0]))} is read as "
                f"{'column names' if count else 'data'}; change the header setting if it is not."
            )
    if count and not (exact and options.header):
        count = header.depth(table, pattern)
    if count > 1:
        notes.append(
            f"{words.counted(count - 1, 'more line')} under the names, starting "
            f"{_shown(table[1])}, {'is' if count == 2 else 'are'} read as part of the header."
        )
    headings = _headings(header.names(table[:count], table[count:], pattern), pattern)
    start = places[count - 1] + 1 if count else top
    notes = _skipped(skipped, "above") + notes
    return Layout(pattern, top, start, headings, notes, table[0] if count else (), exact)


def _headings(names: Row, pattern: Pattern) -> list[Heading]:
    headings = orange.prefixed(names[: extent(names)])
    return headings + [Heading()] * (pattern.length - len(headings))


def _above(above: Sequence[Row], rows: Sequence[Row], pattern: Pattern) -> Layout | None:
    """Return the whole file's layout, if its header is above the chosen rows and suits them."""
    if not any(map(any, above)):
        return None
    whole = find_layout([*above, *rows], Options(), pattern.exact_width)
    suits = whole.header and whole.start <= len(above) and whole.pattern.length == pattern.length
    return whole if suits else None


def _top_row(rows: Sequence[Row], plain: list[int], pattern: Pattern) -> int:
    """Find the header, or else the first row of data, by going upwards from the first values."""
    sure = [index for index in plain if pattern.is_data(rows[index])]
    if not sure:
        shaped = (i for i in plain if len(rows[i]) >= pattern.width - 1)
        return next((i for i in shaped if header.may_open(rows, i, pattern)), plain[0])
    # Whatever is above a paragraph with its own names is a preamble, or another table.
    opening = next((i for i in sure if i >= pattern.paragraph[0]), sure[0])
    named = [rows[i] for i in pattern.paragraph if i < opening and pattern.is_names(rows[i])]
    earlier = [index for index in sure if index < pattern.paragraph[0]]
    headed = len(earlier) > 1 and earlier[0] > 0 and pattern.is_names(rows[earlier[0] - 1])
    if named and not _has_several_names(named[-1], pattern):
        named = [] if headed or len(set(named[-1])) == 1 else named
    after = next((i for i in plain if named and rows[i] == named[-1]), 0)
    first = top = next((index for index in sure if index >= after), sure[0])
    below = [rows[index] for index in sure if index > first]
    verdict = header.judge(rows[first], below, pattern)
    heading = verdict.names and verdict.sure  # whether the top row so far is names
    for index in reversed([index for index in plain if index < first]):
        row, (numbers, others) = rows[index], pattern.numbers_in(rows[index])
        if heading:
            if index < top - 1 or not header.continues_up(row, rows[top], below, pattern):
                break
        elif pattern.is_names(row):
            heading = True
        elif pattern.is_title(row) and not (numbers and pattern.is_full(row)):
            if not pattern.is_full(row):
                break
            if others or not pattern.is_like_data(row):
                continue  # data only if names turn up above it
        elif not pattern.is_full(row) and not pattern.is_full(["", *row]):
            break
        top = index
    return top


def footer(rows: Sequence[Row], found: Layout) -> tuple[int, list[str]]:
    """Count the last rows that break the table's shape, and give a note of them."""
    pattern, end = found.pattern, len(rows)
    if found.exact:
        return 0, []
    while True:
        filled = [index for index in range(end) if any(rows[index])]
        while filled and _breaks(rows[filled[-1]], pattern):
            filled.pop()
        end = filled[-1] + 1 if filled else 0
        first = next((i for i in reversed(filled) if i and not any(rows[i - 1])), 0)
        if not (first and _opens_a_table(rows[first], found) and first < end - 1):
            break
        end = first
    run = list(takewhile(any, rows[end:]))  # lines that run on from the table may yet be rows
    kept = list(takewhile(lambda row: _may_be_data(row, len(run) == 1, pattern), run))
    while kept and len(kept) < len(run) and len(pattern.used) > 3 and sum(map(bool, kept[-1])) == 1:
        kept.pop()  # in a wide table, a lone cell right above a footnote is part of it
    end += len(kept)
    return len(rows) - end, _skipped([row for row in rows[end:] if any(row)], "below")


def _breaks(row: Row, pattern: Pattern) -> bool:
    (numbers, others), filled = pattern.numbers_in(row), sum(map(bool, row))
    if pattern.is_comment(row) or pattern.is_data(row):
        return pattern.is_comment(row)
    if not pattern.is_full(row):
        return others > 0 or (pattern.is_title(row) and (pattern.exact_width or not numbers))
    if others:  # prose, or a setting's name and value
        return not numbers or (filled == 2 and 0 in pattern.numeric and _is_wording(row[0]))
    return pattern.is_thin(row) and (filled == 1 or not pattern.is_like_data(row))


def _is_wording(cell: str) -> bool:
    return cell[:1].isalpha() and not cell[-1].isdigit()


def _may_be_data(row: Row, alone: bool, pattern: Pattern) -> bool:
    """Say whether the row may be data with gaps, one odd cell, or a word such as absent."""
    numbers, others = pattern.numbers_in(row)
    if pattern.is_comment(row) or not pattern.is_full(row):
        return False
    if others and (numbers or pattern.is_thin(row)):
        return alone and numbers > 0
    one_word = not others or len({row[i] for i in pattern.numeric}) == 1
    return one_word and pattern.is_like_data(row)


def _opens_a_table(row: Row, found: Layout) -> bool:
    pattern = found.pattern
    new = not any(cell in column for cell, column in zip(row, pattern.columns, strict=False))
    return new and _has_several_names(row, pattern) and list(row) != list(found.names)


def _has_several_names(row: Row, pattern: Pattern) -> bool:
    """Say whether the row reads as names, and cannot be data with a word such as absent."""
    return pattern.is_names(row) and len({row[i] for i in pattern.numeric if i < len(row)}) > 1


def _shown(row: Row) -> str:
    return words.quoted(" ".join(filter(None, row)))


def _skipped(rows: Sequence[Row], where: str) -> list[str]:
    if not rows:
        return []
    lines = words.counted(len(rows), "line")
    return [f"Skipped {lines} {where} the table, starting {_shown(rows[0])}."]
