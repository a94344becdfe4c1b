import os
from dataclasses import replace

import numpy as np
import pytest

from dropfour_bots.engine.ntuple.agent import learn_from_games
from dropfour_bots.engine.ntuple.network import Network, load_network, save_network
from dropfour_protocol import Rules
from dropfour_protocol.files import FileError


@pytest.fixture(scope="module")
def network():
    network = Network.untrained(-(10**30))
    learn_from_games(network, range(20))
    network.games = 20
    return network


@pytest.fixture
def path(tmp_path, network):
    save_network(network, tmp_path / "weights")
    return tmp_path / "weights"


def test_network_comes_back_as_it_was_saved(network, path):
    loaded = load_network(path)

    assert (loaded.seed, loaded.games, loaded.tuples) == (-(10**30), 20, network.tuples)
    assert np.array_equal(loaded.weights, network.weights)
    assert np.array_equal(loaded.errors, network.errors)
    assert path.read_bytes().startswith(b'dropfour ntuple 1\n{"seed":')


def test_missing_file_is_no_network(tmp_path):
    assert load_network(tmp_path / "none") is None


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda data: data[:-1], "is damaged"),
        (lambda data: data[:18], "is damaged"),
        (lambda data: data + b"\n", "is damaged"),
        (lambda data: data[:99_999] + b"\x55" + data[100_000:], "is damaged"),
        (lambda data: data.replace(b'"games":20', b'"games":21'), "is damaged"),
        (lambda data: data.replace(b"ntuple 1", b"ntuple 2", 1), "format 2.*upgrade"),
        (lambda data: b"", "is not a file of ntuple weights"),
        (lambda data: b"my thesis\n", "is not a file of ntuple weights"),
    ],
)
def test_spoiled_file_is_refused(path, spoil, complaint):
    path.write_bytes(spoil(path.read_bytes()))

    with pytest.raises(FileError, match=complaint):
        load_network(path)


@pytest.mark.parametrize(
    "change",
    [
        lambda n: {"tuples": n.tuples[1:]},
        lambda n: {"tuples": ((0, 1, 2, 3, 4, 5, 6, 99), *n.tuples[1:])},
        lambda n: {"weights": n.weights[1:]},
        lambda n: {"games": -1},
    ],
)
def test_right_checksum_does_not_excuse_a_wrong_shape(network, path, change):
    save_network(replace(network, **change(network)), path)

    with pytest.raises(FileError, match="is damaged"):
        load_network(path)


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo])
def test_folder_or_pipe_is_refused(tmp_path, make):
    make(tmp_path / "other")

    with pytest.raises(FileError, match="is not a file of ntuple weights"):
        load_network(tmp_path / "other")


def test_weights_for_another_board_are_refused(path):
    with pytest.raises(FileError, match="holds weights for 7x6, not 8x7; give --rules 7x6"):
        load_network(path, Rules.parse("8x7"))
