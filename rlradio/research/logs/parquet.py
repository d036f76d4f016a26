"""The log as Parquet, with real lists, maps and timestamps. Needs the research extra."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from rlradio.errors import RadioError
from rlradio.research.logs.columns import COLUMNS, Kind

BATCH_ROWS = 1_000
BATCHES_A_GROUP = 20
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


def write_rows(file: IO[bytes], rows: Iterable[dict[str, Any]]) -> None:
    rows = iter(rows)
    chunks = iter(lambda: list(islice(rows, BATCH_ROWS)), [])
    batches = (pa.RecordBatch.from_pylist(chunk, _SCHEMA) for chunk in chunks)
    with pq.ParquetWriter(file, _SCHEMA, compression="zstd") as writer:
        while group := list(islice(batches, BATCHES_A_GROUP)):
            writer.write_table(pa.Table.from_batches(group))
            group.clear()


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    try:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(BATCH_ROWS):
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise RadioError(f"{path} is damaged, or is not Parquet ({error}).") from error
