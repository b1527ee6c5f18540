from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ppdm

labels = st.text(min_size=1) | st.text('a ,"->=→#0', min_size=1)


@settings(max_examples=300)
@given(st.lists(labels, min_size=2, max_size=4, unique=True))
def test_any_labels_survive_the_text_form(items):
    for pattern in (ppdm.Itemset(items), ppdm.Rule(items[:1], items[1:])):
        assert ppdm.parse(str(pattern)) == pattern
        assert not str(pattern).startswith(("=", "+", "-", "@"))


@settings(max_examples=500)
@given(st.text('ab ,"->=→\n'))
def test_the_parser_gives_a_pattern_or_our_error(text):
    with suppress(ppdm.PpdmError):
        assert ppdm.parse(text).items


@pytest.mark.parametrize("text", ["a,b->c", "b, a => c", "a , b → c", "a, b ==> c"])
def test_arrows(text):
    assert ppdm.parse(text) == ppdm.Rule(["a", "b"], ["c"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"support": 50}, "write 0.5"),
        ({"support": 0}, "above 0"),
        ({}, "either"),
        ({"count": 2.5}, "whole number"),
        ({"support": "1e-999999999"}, "share"),
    ],
)
def test_bad_thresholds_name_the_fix(arguments, message):
    with pytest.raises(ppdm.PpdmError, match=message):
        ppdm.Thresholds(**arguments)


def test_a_margin_must_be_smaller_than_its_threshold():
    assert ppdm.Thresholds("5%", 0.7).lowered(0.01, 0.2) == ppdm.Thresholds(0.04, 0.5)
    with pytest.raises(ppdm.PpdmError, match="smaller"):
        ppdm.Thresholds(0.05, 0.7).lowered(0.05)


def test_an_unknown_item_is_an_error_with_the_nearest_label():
    with pytest.raises(ppdm.PpdmError, match="Did you mean 'odor=foul'"):
        ppdm.hide(ppdm.load("mushroom"), "odor=fowl", ppdm.Thresholds(0.2))


def test_text_from_a_word_processor():
    assert ppdm.parse("„milk, 3.5%“, tea –> “jam”") == ppdm.Rule(["milk, 3.5%", "tea"], ["jam"])


def test_a_label_with_a_comma_gets_the_advice_to_quote_it():
    data = ppdm.Transactions([["milk 3,5%", "tea"]])
    with pytest.raises(ppdm.PpdmError, match='quotes: "milk 3,5%"'):
        ppdm.hide(data, "tea, milk 3,5%", ppdm.Thresholds(1))
