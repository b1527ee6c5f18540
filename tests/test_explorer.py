import ppdm


def test_the_explorer_steps_to_a_hidden_rule():
    explorer = ppdm.explore(ppdm.load("thesis_example"))
    first = bytes(explorer.plane.value)
    assert "0 of 1" in explorer.status.value
    explorer.step.value = explorer.step.max
    assert "1 of 1" in explorer.status.value and bytes(explorer.plane.value) != first
    explorer.support.value = 1
    assert not explorer.rules.options and "0 of 0" in explorer.status.value
