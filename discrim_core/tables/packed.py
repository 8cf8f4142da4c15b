"""Workbooks, SPSS, Stata, SAS, ARFF and Parquet to columns of cells."""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_CLASSES, MAX_ROWS
from discrim_core.base.pausing import checkpoint
from discrim_core.tables.archives import workbook_kind
from discrim_core.tables.body import tidy_body
from discrim_core.tables.child_process import OPEN_DOCUMENT, damaged, unpack
from discrim_core.tables.columns import Cells
from discrim_core.tables.layout import NO_ROWS, SAMPLE_ROWS, find_layout
from discrim_core.tables.numerals import number_label
from discrim_core.tables.options import Progress, ReadOptions
from discrim_core.tables.size import MAX_PACKED_CELLS, check_shape, check_unpacked

_STATISTICAL_READERS = {
    "SPSS file": "read_sav",
    "Stata file": "read_dta",
    "SAS file": "read_sas7bdat",
    "SAS transport file": "read_xport",
}


def read_workbook(data: bytes, options: ReadOptions, progress: Progress) -> Cells:
    """One sheet of an xlsx, xls or ods file."""
    kind = workbook_kind(data) if data.startswith(b"PK") else "Excel 97–2003 workbook"
    if kind is None:
        raise InputError("This is an archive within an archive. Unpack it and choose the table's file.")
    about: dict[str, Any] = {}
    batches = []
    decimals: dict[int, str] = {}
    rows = 0
    has_merges = kind != OPEN_DOCUMENT
    with closing(unpack(kind, "sheet", data, options.sheet, options.given_decimal, has_merges)) as messages:
        for message, content in messages:
            about[message] = content
            if message == "sheets" and options.sheet not in (None, *content):
                raise InputError(
                    f"There is no sheet called “{options.sheet}”. Choose from: {', '.join(content)}."
                )
            if message == "decimals":
                decimals |= content
            if message == "columns":
                columns = {str(place): pa.array(cells, pa.string()) for place, cells in enumerate(content)}
                batches.append(pa.table(columns))
                check_unpacked(sum(batch.nbytes for batch in batches))
                rows += len(content[0])
                progress(min(1, rows / about["shape"][0]))
    if not batches:
        raise InputError(NO_ROWS)
    table = pa.concat_tables(batches)
    first_filled = [pc.index(pc.not_equal(column, ""), True).as_py() for column in table.columns]
    blank_rows = min((row for row in first_filled if row >= 0), default=0)
    rows_above = max(blank_rows, min(options.skip_rows or 0, rows))
    head = table.slice(0, rows_above + SAMPLE_ROWS).to_pydict()
    sample = [[cell.strip() for cell in row] for row in zip(*head.values(), strict=True)]
    options = replace(options, sheet=about["name"], encoding=None, separator=None)
    layout = find_layout(sample, options)
    notes = list(layout.notes)
    table, names, places = tidy_body(table.slice(layout.first_data_row), layout, notes)
    options = layout.resolve(options)
    return Cells(
        table.columns, names, kind, options, notes, about["sheets"], decimals=decimals, places=places
    )


def read_statistical(kind: str, data: bytes, options: ReadOptions, progress: Progress) -> Cells:
    """A file of one of the kinds in `_STATISTICAL_READERS`, with its value labels applied."""
    messages = unpack(kind, "statistical", data, _STATISTICAL_READERS[kind], MAX_ROWS)
    return _gather(messages, kind, _named_columns(options), progress)


def read_arff(text: str, options: ReadOptions, progress: Progress) -> Cells:
    """Weka's format."""
    options = replace(_named_columns(options), encoding=options.encoding)
    return _gather(unpack("ARFF file", "arff", text), "ARFF file", options, progress)


def _gather(
    messages: Generator[tuple[str, Any], None, None], kind: str, options: ReadOptions, progress: Progress
) -> Cells:
    names = []
    columns = []
    width = 1
    with closing(messages):
        for message, content in messages:
            if message == "shape":
                width = content[1]
                continue
            name, values, labels = content
            names.append(name or "")
            column = _labelled(pa.array(values, from_pandas=True), labels)
            columns.append(_as_cells(pa.chunked_array([column])))
            progress(len(names) / width)
    return Cells(columns, names, kind, options, [])


def read_parquet(data: bytes, options: ReadOptions, progress: Progress) -> Cells:
    """A Parquet file, less its columns that hold neither numbers nor text."""
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        schema = file.schema_arrow
        groups = [about.row_group(index) for index in range(about.num_row_groups)]
        check_shape(sum(group.num_rows for group in groups), len(schema), MAX_PACKED_CELLS)
        check_unpacked(sum(group.total_byte_size for group in groups))
        unusable = {field.name: kind for field in schema if (kind := _unusable_kind(field))}
        usable = [name for name in schema.names if name not in unusable]
        # As dictionaries, a long text repeated a million times is stored once.
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data), metadata=about, read_dictionary=usable)
        table = file.read(list(dict.fromkeys(usable)))
        checkpoint()
        table.validate(full=True)
        columns = [_as_cells(column) for column in table.columns]
        names = ["" if name.startswith("__index_level_") else name for name in table.column_names]
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError):
        raise damaged("Parquet file") from None
    notes = [f"Left out “{name}”, which holds {kind}." for name, kind in unusable.items()]
    progress(1)
    return Cells(columns, names, "Parquet file", _named_columns(options), notes)


def _unusable_kind(field: pa.Field) -> str | None:
    # Until pandas has registered its own types, only the metadata tells a period from a whole number.
    declared = (field.metadata or {}).get(b"ARROW:extension:name", b"").decode()
    if extension := getattr(field.type, "extension_name", declared):
        return f"values of the type “{extension.rpartition('.')[2]}”"
    if field.type.num_fields:
        return "lists or records"
    return "raw bytes" if "binary" in str(field.type) else None


def _named_columns(options: ReadOptions) -> ReadOptions:
    return replace(options, sheet=None, encoding=None, separator=None, skip_rows=0, header=True)


def _as_cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    checkpoint()
    kind = column.type
    if pa.types.is_dictionary(kind):
        return column if "string" in str(kind.value_type) else _as_cells(column.cast(kind.value_type))
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return column
    texts = column.cast(pa.string())
    if pa.types.is_decimal(kind):
        return texts.cast(pa.float64())
    return pc.utf8_upper(texts) if pa.types.is_boolean(kind) else texts


def _labelled(values: pa.Array, labels: dict[Any, str]) -> pa.Array:
    """Apply value labels, unless they only annotate a scale, as with 1 = "never" and 7 = "always"."""
    if not labels:
        return values
    encoded = values.dictionary_encode()
    codes = encoded.dictionary.to_pylist()
    unlabelled = sum(code not in labels for code in codes)
    if unlabelled and (2 * unlabelled >= len(codes) or len(codes) > MAX_CLASSES):
        return values
    uses = Counter(labels.values())
    texts = []
    for code in codes:
        written = number_label(code) if isinstance(code, float) else str(code)
        label = labels.get(code) or written
        texts.append(f"{label} ({written})" if uses[label] > 1 else label)
    return pa.DictionaryArray.from_arrays(encoded.indices, pa.array(texts, pa.string()))
