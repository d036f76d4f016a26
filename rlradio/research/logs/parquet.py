"""The log as Parquet, with real lists, maps and timestamps. Needs the research extra."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from rlradio.errors import RadioError
from rlradio.research.logs.columns import (
    COLUMNS,
    REQUIRED,
    Cells,
    Columns,
    Kind,
    from_json,
    to_json,
)

BATCH_ROWS = 1_000
GROUP_BYTES = 20_000_000
"""The writer remembers a little about each row group, so groups must not be too small."""

_FEATURES = pa.list_(pa.float64())
_ALTERNATIVE = pa.struct(
    {
        "channel": pa.string(),
        "probability": pa.float64(),
        "artist": pa.string(),
        "title": pa.string(),
        "features": _FEATURES,
    }
)
_NESTED = {
    "state": pa.list_(pa.struct({"channel": pa.string(), "level": pa.int8()})),
    "sliders": pa.map_(pa.string(), pa.float64()),
    "alternatives": pa.list_(_ALTERNATIVE),
    "features": _FEATURES,
}
_PLAIN = {
    Kind.TEXT: pa.string(),
    Kind.TIME: pa.timestamp("us", "UTC"),
    Kind.NUMBER: pa.float64(),
    Kind.WHOLE: pa.int32(),
    Kind.FLAG: pa.bool_(),
}
_SCHEMA = pa.schema({name: _NESTED.get(name, _PLAIN.get(kind)) for name, kind in COLUMNS.items()})


def write_parquet(file: IO[bytes], batches: Iterable[Columns]) -> None:
    group, size = [], 0
    with pq.ParquetWriter(file, _SCHEMA, compression="zstd") as writer:
        for columns in batches:
            plain = columns | {name: from_json(to_json(columns[name])) for name in _NESTED}
            group.append(pa.RecordBatch.from_pydict(plain, _SCHEMA))
            if (size := size + group[-1].nbytes) > GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        writer.write_table(pa.Table.from_batches(group, _SCHEMA))


def read_cells(path: Path, wanted: Collection[str]) -> Iterator[Cells]:
    try:
        with pq.ParquetFile(path) as file:
            names = file.schema_arrow.names
            if missing := [name for name in REQUIRED if name not in names]:
                raise RadioError(f"{path.name}: These columns are missing: {', '.join(missing)}.")
            line = 1
            for batch in file.iter_batches(BATCH_ROWS, columns=[n for n in names if n in wanted]):
                if len(batch):
                    yield Cells(range(line, line := line + len(batch)), batch.to_pydict())
    except (pa.ArrowException, OSError) as error:
        raise RadioError(f"{path} is damaged, or is not Parquet ({error}).") from error
