"""Pinning the environment for an extraction."""

from contextvars import copy_context

from pytest_webbench.inputs.environment import pin_variables, variables


def test_only_the_context_that_pinned_keeps_the_old_value(monkeypatch):
    monkeypatch.setenv("TIDE", "low")
    context = copy_context()
    context.run(pin_variables)
    monkeypatch.setenv("TIDE", "high")
    assert (context.run(variables)["TIDE"], variables()["TIDE"]) == ("low", "high")
