import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

import ppdm
from ppdm.sources.downloads import Download, fetch


@pytest.mark.parametrize(
    ("preset", "n_items", "length"), [("t10i4", 1000, 10), ("wbsd_13", 50, 13), ("wbsd_20", 50, 20)]
)
def test_quest_rows_have_the_asked_statistics(preset, n_items, length):
    data = ppdm.quest(preset, rows=20_000, seed=3)
    lengths = np.array([len(row) for row in data])
    assert (len(data), len(data.labels)) == (20_000, n_items)
    assert lengths.mean() == pytest.approx(length, rel=0.02) and lengths.min() >= 1
    assert 0.8 < lengths.std() / length**0.5 < 1.5
    assert (
        data.head(500)
        == ppdm.quest(preset, rows=500, seed=3)
        != ppdm.quest(preset, rows=500, seed=4)
    )


def test_quest_patterns_follow_length_corruption_and_correlation():
    def mined(**settings):
        data = ppdm.quest(**{"rows": 5000, "patterns": 40} | settings)
        return ppdm.mine_itemsets(data, ppdm.Thresholds(0.03))

    for length in (2, 6):  # the patterns of a small pool bring about so many items each
        assert np.count_nonzero(
            mined(pattern_length=length, correlation=0).data.item_counts
        ) == pytest.approx(40 * length, rel=0.25)
    worn, whole = (
        mined(patterns=100, correlation=0, corruption=c, corruption_variance=0) for c in (0.9, 0.1)
    )
    assert 2 * sum(worn.members.lengths > 2) < sum(whole.members.lengths > 2)
    assert np.count_nonzero(mined(correlation=1).data.item_counts) < np.count_nonzero(
        mined(correlation=0).data.item_counts
    )


def test_named_data():
    assert "odor=pungent" in ppdm.load("mushroom", rows=1)[0]
    with pytest.raises(ppdm.PpdmError, match="Did you mean 'mushroom'"):
        ppdm.load("mushrom")


def test_disjoint_draws_repeat():
    data, thresholds = ppdm.quest("wbsd_13"), ppdm.Thresholds(0.09, 0.6)
    drawn = ppdm.draw_patterns(data, thresholds, 3, disjoint=True)
    items = [item for rule in drawn for item in rule.items]
    assert len(set(items)) == len(items)
    assert drawn == ppdm.draw_patterns(data, thresholds, 3, disjoint=True)


def test_downloads(tmp_path, monkeypatch):
    (tmp_path / "toy.dat").write_text("1 2\n")
    monkeypatch.delenv("PPDM_OFFLINE")
    monkeypatch.setenv("PPDM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        download = Download(
            f"http://127.0.0.1:{server.server_port}/",
            "toy.dat",
            hashlib.sha256(b"1 2\n").hexdigest(),
        )
        with pytest.raises(ppdm.DatasetUnavailable, match="checksum"):
            fetch(download._replace(sha256="0" * 64))
        with pytest.raises(ppdm.DatasetUnavailable, match=r"http://127.*/gone.dat.*PPDM_DATA"):
            fetch(download._replace(file="gone.dat"))
        assert fetch(download).read_text() == "1 2\n"
        server.shutdown()
    assert fetch(download).is_relative_to(tmp_path / "cache")
    monkeypatch.setenv("PPDM_DATA", str(tmp_path))
    assert fetch(download) == tmp_path / "toy.dat"
