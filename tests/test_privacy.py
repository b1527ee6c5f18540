"""The other privacy families, against published values, brute force, mlxtend and pandas."""

import asyncio
import pickle
import signal
import socket
import subprocess
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import psutil
import pytest
from conftest import thorough
from hypothesis import given
from hypothesis import strategies as st
from mlxtend.frequent_patterns import apriori
from scipy import stats
from test_manual import run_programs

import ppdm
from ppdm import Thresholds, Transactions, privacy
from ppdm.privacy import processes, secure_mining

TOY = ppdm.load("thesis_example")
baskets = st.lists(st.sets(st.sampled_from("abcde")), min_size=1, max_size=25).map(Transactions)


def counted(mined):
    return dict(zip(mined, mined.counts.tolist(), strict=True))


# MASK


def test_the_privacy_of_mask_at_the_worked_values():
    found = [round(100 * privacy.mask_privacy(p, 0.01), 1) for p in (0.5, 0.7, 0.8, 0.9, 0.95)]
    assert found == [89.2, 88.5, 87.3, 83.3, 76.3]
    assert privacy.mask_privacy(1, 0.3) == privacy.mask_privacy(0, 0.3) == 0


@pytest.mark.parametrize("p", [0, 0.2, 0.9, 0.999, 1])
def test_ones_and_zeros_flip_at_the_stated_rate(p):
    data = ppdm.load("mushroom", copies=2)  # more than one block
    before = data.to_frame().to_numpy()
    flipped = before != privacy.mask(data, p, seed=0).to_frame().to_numpy()
    for cells in flipped[before], flipped[~before], flipped[:, 0], flipped[-50:]:
        assert stats.binomtest(int(cells.sum()), cells.size, 1 - p).pvalue > 1e-4


def test_noise_repeats_only_under_a_seed():
    data = ppdm.load("mushroom", rows=50)
    for draw in (
        lambda **seed: privacy.mask(data, 0.9, **seed),
        lambda **seed: privacy.add_noise(range(50), 3, **seed).tolist(),
    ):
        assert draw() != draw()
        assert draw(seed=0) == draw(seed=0) != draw(seed=1)


def test_a_masked_table_does_not_carry_the_original():
    frame = pd.DataFrame({"name": ["Ada Quill", "Bo Reed"], "town": ["Ely", "Rye"]})
    data = ppdm.from_table(frame, ignore="name")
    assert b"Ada Quill" in pickle.dumps(data)
    assert b"Ada Quill" not in pickle.dumps(privacy.mask(data, 0.9))


@given(baskets, st.sampled_from([0.15, 0.7, 0.9]), st.integers(1, 6))
def test_the_masked_miner_against_inverting_the_matrix_of_flips(masked, p, min_count):
    rows, expected = list(masked), {(): len(masked)}
    for length in range(1, 6):
        for items in combinations(masked.labels, length):
            seen, flips = np.zeros(2**length), np.ones((1, 1))
            for row in rows:
                seen[sum(2**bit for bit, item in enumerate(items) if item in row)] += 1
            for _ in items:
                flips = np.kron(flips, [[p, 1 - p], [1 - p, p]])
            estimate = np.linalg.solve(flips, seen)[-1]
            assert privacy.estimate_count(masked, items, p) == pytest.approx(estimate, abs=1e-6)
            if abs(estimate % 1 - 0.5) < 1e-6:
                return  # it may be rounded either way
            subsets = (expected[each] for each in combinations(items, length - 1))
            expected[items] = min(round(estimate), *subsets)
    found = counted(privacy.mine_masked(masked, Thresholds(count=min_count), p))
    assert found == {ppdm.Itemset(x): n for x, n in expected.items() if x and n >= min_count}


@given(baskets, st.integers(1, 6))
def test_without_flips_the_rules_are_the_true_ones(data, min_count):
    thresholds = Thresholds(count=min_count, confidence=0.6)
    found = privacy.mine_masked(privacy.mask(data, 1), thresholds, 1)
    assert counted(found) == counted(ppdm.mine_rules(data, thresholds))
    assert len(found.to_table()) == len(found)


# Additive noise


def test_the_privacy_of_noise_at_the_worked_values():
    assert privacy.noise_privacy(3) == pytest.approx(0.95 * 2 * 3)
    assert privacy.noise_privacy(3, noise="gaussian") == pytest.approx(3.92 * 3, abs=1e-3)


@pytest.mark.parametrize(
    "noise, law", [("uniform", stats.uniform(-2, 4)), ("gaussian", stats.norm(0, 2))]
)
def test_the_noise_has_its_distribution(noise, law):
    noisy = privacy.add_noise(np.full(20_000, 7), 2, noise=noise, seed=0)
    assert stats.kstest(noisy - 7, law.cdf).pvalue > 0.001


@given(st.lists(st.integers(0, 5), min_size=1, max_size=40))
def test_noise_narrower_than_a_bin_gives_the_histogram(values):
    noisy = privacy.add_noise(values, 0.2, seed=0)
    shares = privacy.reconstruct(noisy, 0.2, np.arange(7) - 0.5)
    assert shares.tolist() == pytest.approx(np.bincount(values, minlength=6) / len(values))


@pytest.mark.parametrize("noise, spread", [("uniform", 20), ("gaussian", 10), ("gaussian", 20)])
def test_two_humps_come_back(noise, spread):
    rng, edges = np.random.default_rng(0), np.arange(0, 101, 5)
    values = np.r_[rng.normal(30, 4, 60_000), rng.normal(60, 6, 40_000)]
    noisy = privacy.add_noise(values, spread, noise=noise, seed=0)
    true, blurred = (np.histogram(each, edges)[0] / len(values) for each in (values, noisy))
    shares = privacy.reconstruct(noisy, spread, edges, noise=noise)
    assert shares.sum() == pytest.approx(1)
    assert np.abs(shares - true).sum() < np.abs(blurred - true).sum() / 2.5


# k-anonymity

HIERARCHIES = {
    "age": [lambda age: age // 2, lambda pair: pair // 2],
    "town": [{"Ely": "east", "Diss": "east", "Rye": "south"}],
    "sex": [],
}
people = st.lists(
    st.tuples(st.integers(0, 7), st.sampled_from(["Ely", "Diss", "Rye"]), st.sampled_from("fm")),
    min_size=4,
    max_size=30,
)


@given(people, st.integers(1, 4), st.sampled_from([None, 0, 100]))
def test_datafly_against_one_written_with_groupby(rows, k, most):
    names = list(HIERARCHIES)
    table = pd.DataFrame(rows, columns=names).assign(other=range(len(rows)))
    result = privacy.anonymize(table, HIERARCHIES, k, max_suppressed=most)
    assert table[names].to_numpy().tolist() == list(map(list, rows))

    levels, limit = dict.fromkeys(names, 0), min(k if most is None else most, len(table) - 1)
    while (small := table.groupby(names)["other"].transform("size") < k).sum() > limit:
        name = table[names].nunique().idxmax()
        table[name] = table[name].map([*HIERARCHIES[name], lambda _: "*"][levels[name]])
        levels[name] += 1
    assert result.table.to_numpy().tolist() == table[~small].to_numpy().tolist()
    assert (result.levels, list(result.suppressed)) == (levels, list(table.index[small]))
    assert (
        privacy.smallest_group(result.table, names) == result.table.value_counts(names).min() >= k
    )
    climbed = [
        1 if gone else levels[x] / (len(HIERARCHIES[x]) + 1) for gone in small for x in names
    ]
    assert result.precision == pytest.approx(1 - np.mean(climbed))


def test_groups_of_more_columns_than_fit_in_a_number():
    table = pd.DataFrame(np.tile([[0], [0], [1], [1]], 70)).assign(last=0).rename(columns=str)
    assert privacy.smallest_group(table, list(table)) == 2
    table.iloc[0, 0] = 1
    assert privacy.smallest_group(table, list(table)) == 1


def test_a_release_keeps_neither_the_index_nor_a_suppressed_value():
    towns = pd.Series(["Ely", "Ely", "Rye"], ["Ada", "Bob", "Cyd"], "category")
    result = privacy.anonymize(towns.to_frame("town"), {"town": []}, 2)
    assert list(result.suppressed) == ["Cyd"]
    assert (list(result.table.index), list(result.table.town.cat.categories)) == ([0, 1], ["Ely"])


# Secure mining


@pytest.fixture
def started(monkeypatch, tmp_path, capfd):
    """The parties' processes. Afterwards none may be left, nor any file or message."""
    parties = []

    def noting(*arguments, **options):
        process = subprocess.Popen(*arguments, **options)
        parties.append(psutil.Process(process.pid))
        return process

    monkeypatch.setattr(processes, "Popen", noting)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    yield parties
    assert parties and not any(party.is_running() for party in parties)
    assert not list(tmp_path.iterdir()) and capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "n_parties, shortlist, seed",
    [
        (3, False, 0),
        (3, True, 1),
        thorough(4, False, 2),
        thorough(5, True, 3),
        thorough(9, True, 4),
    ],
)
def test_secure_mining_gives_mlxtends_itemsets_of_the_union(
    n_parties, shortlist, seed, started, monkeypatch
):
    rng, rows_of_each, sent = np.random.default_rng(seed), [], []
    for party in range(n_parties):  # unlike in size and taste, and each with an item of its own
        items = np.array([*"abcdef", f"only {party}"])
        held = rng.random((1 + 20 * party, 7)) < rng.uniform(0.3, 0.9, 7)
        rows_of_each.append([list(items[row]) for row in held])
    union = Transactions(row for rows in rows_of_each for row in rows)
    tie = union.count(["a", "b"])
    ask = processes._Process.ask
    monkeypatch.setattr(processes._Process, "ask", lambda *call: sent.append(call) or ask(*call))

    async def as_in_a_notebook():
        thresholds = Thresholds(f"{tie}/{len(union)}")
        parts = map(Transactions, rows_of_each)
        return privacy.mine_securely(parts, thresholds, shortlist=shortlist)

    found = counted(asyncio.run(as_in_a_notebook()))
    expected = apriori(union.to_frame(), (tie - 0.5) / len(union), use_colnames=True)
    counts = (expected["support"] * len(union)).round()
    assert found == dict(zip(map(ppdm.Itemset, expected["itemsets"]), counts, strict=True))
    assert found[ppdm.Itemset(["a", "b"])] == tie
    given_rows = {to.name: (x[0], len(x[2])) for to, question, x in sent if question == "take_rows"}
    assert given_rows == {
        f"Party {number}": (len(rows), sum(map(len, rows)))
        for number, rows in enumerate(rows_of_each, 1)
    }


def test_parties_use_loopback_alone_open_no_rare_count_and_name_a_dead_one(started, monkeypatch):
    ask_each, listening, strangers = processes.Parties.ask_each, [], []

    def links():
        return [link for party in started for link in party.net_connections("inet")]

    def watching(self, question, arguments):
        if question == "call":
            listening.extend(links())
            strangers.append(socket.create_connection(arguments[0][0][-1], timeout=60))
        return ask_each(self, question, arguments)

    monkeypatch.setattr(processes.Parties, "ask_each", watching)
    with processes.running_parties(3) as parties:
        assert [(x.status, x.laddr.ip) for x in listening] == [("LISTEN", "127.0.0.1")] * 3
        assert [(x.status, x.laddr.ip) for x in links()] == [("ESTABLISHED", "127.0.0.1")] * 6
        with strangers[0] as stranger:
            assert stranger.recv(1) == b""
        parties.ask_each("take_rows", [*map(secure_mining._rows_by_item, privacy.split_rows(TOY))])
        items = np.arange(5)[:, None]
        assert parties.ask_all("frequent_counts", items, 5).tolist() == [0, 5, 6, 5, 0]
        started[1].kill()
        with pytest.raises(ppdm.PpdmError, match="Party 2 stopped"):
            parties.ask_all("frequent_counts", items, 5)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_parties_that_hang(started, monkeypatch):
    def interrupted(answers):
        started[0].suspend()
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(processes, "as_completed", interrupted)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        privacy.mine_securely(privacy.split_rows(TOY), Thresholds(0.4))
    signal.signal(signal.SIGINT, usual)


@pytest.mark.thorough
def test_parties_end_when_their_caller_is_killed():
    script = "from ppdm.privacy.processes import running_parties\nwith running_parties(3):\n print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as caller:
        caller.stdout.readline()
        parties = psutil.Process(caller.pid).children()
        caller.kill()
    alive = psutil.wait_procs(parties, timeout=5)[1]
    assert len(parties) == 3 and all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


@pytest.mark.thorough
def test_secure_mining_at_its_limits(started):
    parts = privacy.split_rows(TOY)
    with pytest.raises(ppdm.BudgetExceeded, match="shortlist=True"):
        privacy.mine_securely(parts, Thresholds(count=1), budget=10)
    assert not len(privacy.mine_securely(parts, Thresholds(count=10**9), shortlist=True))
    assert not len(privacy.mine_securely([Transactions([[]])] * 3, Thresholds(0.5)))
    everywhere = privacy.mine_securely([Transactions([["a"]] * 5)] * 3, Thresholds(1))
    assert everywhere.counts.tolist() == [15]
    with pytest.raises(ppdm.PpdmError, match="AttributeError"), processes.running_parties(3) as few:
        few.ask_all("no_such_question")


@pytest.mark.thorough
def test_secure_mining_of_real_data():
    data, thresholds = ppdm.load("mushroom", coding="table"), Thresholds(0.3, 0.9)
    found = privacy.mine_securely(privacy.split_rows(data), thresholds)
    assert counted(found) == counted(ppdm.mine_rules(data, thresholds))


def test_seeded_noise_does_not_copy_data_that_was_drawn_under_the_same_seed():
    values = np.random.default_rng(0).random(5000)
    noise = ppdm.privacy.add_noise(values, spread=1, seed=0) - values
    assert abs(np.corrcoef(values, noise)[0, 1]) < 0.05


# Bad input

TOWNS = pd.DataFrame({"town": ["Ely", "Rye", "Ely"], "age": [31, None, 40]})
WIDE = Transactions([[item] for item in range(50_000)])


@pytest.mark.parametrize(
    "call, said",
    [
        (lambda: privacy.mask(TOY, 0.5), "coin toss"),
        (lambda: privacy.mine_masked(TOY, Thresholds(0.4), "50%"), "coin toss"),
        (lambda: privacy.mask(TOY, 90), "write 0.9"),
        (lambda: privacy.mask(TOY, float("nan")), "p must be a share"),
        (lambda: privacy.mask(TOY, 0.9, seed=-1), "seed must be"),
        (lambda: privacy.mask(TOWNS, 0.9), "not DataFrame"),
        (lambda: privacy.mask(WIDE, 0.9), "2,500,000,000 cells"),
        (lambda: privacy.mine_masked(WIDE, Thresholds(count=1), 1, budget=10**5), "higher support"),
        (lambda: privacy.mine_masked(TOY, 0.4, 0.9), "ppdm.Thresholds"),
        (lambda: privacy.estimate_count(TOY, "z", 0.9), "Unknown item 'z'"),
        (lambda: privacy.mask_privacy(0.9, 0), "every cell is known"),
        (lambda: privacy.add_noise(TOWNS["town"], 1), "'town' holds 'Ely' in row 0"),
        (lambda: privacy.add_noise(TOWNS["age"], 1), "'age' holds a blank .* in row 1"),
        (lambda: privacy.add_noise([1, np.inf], 1), "'inf' in row 1"),
        (lambda: privacy.add_noise(TOWNS, 1), "one column"),
        (lambda: privacy.add_noise([], 1), "no numbers"),
        (lambda: privacy.add_noise([1], 0), "spread must be"),
        (lambda: privacy.add_noise([1], 1, noise="gauss"), "Did you mean 'gaussian'"),
        (lambda: privacy.reconstruct([1, 50], 1, [0, 5, 10]), "can become 50"),
        (lambda: privacy.reconstruct([1, 5], 1, [5, 0]), "each above"),
        (lambda: privacy.reconstruct([1, 5], 1, 10**9), "at most 1,000 bins"),
        (lambda: privacy.anonymize(TOWNS, {"town": []}, 4), "only 3 rows"),
        (lambda: privacy.anonymize(TOWNS, {"town": [{"Ely": "east"}]}, 1), "what 'Rye' becomes"),
        (lambda: privacy.anonymize(TOWNS, {"town": [lambda x: x // 10]}, 2), "fails on 'Ely'"),
        (lambda: privacy.anonymize(TOWNS, {"town": {"Ely": "east"}}, 2), "list of steps"),
        (lambda: privacy.anonymize(TOWNS, {"age": []}, 2), "'age' holds a blank"),
        (lambda: privacy.anonymize(TOWNS, {"twon": []}, 2), "Did you mean 'town'"),
        (lambda: privacy.anonymize(TOWNS, {}, 2), "at least one column"),
        (lambda: privacy.mine_securely([TOY] * 2, Thresholds(0.4)), "3 to 9 parties"),
        (lambda: privacy.mine_securely(TOY, Thresholds(0.4)), "split_rows"),
        (lambda: privacy.mine_securely([TOY, Transactions([]), TOY], Thresholds(0.4)), "Party 2"),
        (lambda: privacy.split_rows(TOY, 8), "too few"),
    ],
)
def test_bad_input_names_its_cause(call, said):
    with pytest.raises(ppdm.PpdmError, match=said):
        call()


@pytest.mark.thorough
def test_the_programs_of_the_manual():
    names = run_programs("privacy-families.md")
    assert set(names["rules"]) == set(ppdm.mine_rules(names["data"], names["thresholds"]))
    assert privacy.smallest_group(names["result"].table, ["subnetwork", "date"]) >= 100
