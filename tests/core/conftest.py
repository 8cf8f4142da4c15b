import warnings

import pytest

from discrim_core import read_table


@pytest.fixture(autouse=True)
def no_numerical_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        yield


@pytest.fixture(scope="session")
def iris(real_files):
    table = read_table(real_files / "T11-5.DAT").to_numpy(float)
    return table[:, :4], table[:, 4].astype(int)
