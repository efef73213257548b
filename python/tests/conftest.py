import itertools

import pytest
from files import write_snapshot

import kmiso


@pytest.fixture
def snapshot_of(tmp_path):
    """Writes fields to a new file, and opens it."""
    numbers = itertools.count()

    def make(fields, **options):
        path = tmp_path / f"snapshot.{next(numbers)}.h5"
        return kmiso.open(write_snapshot(path, fields, **options))

    return make
