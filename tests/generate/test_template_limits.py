import pytest

from hccl_build.diagnostics import UserError
from hccl_build.templates import Templates


def render(workshop, text):
    workshop.write("templates/own.j2", text)
    return Templates(workshop.workspace.project).render("own.j2")


@pytest.mark.parametrize(
    "text",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}xxxx{% endfor %}{% endfor %}",
        "{% set r = range(99999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}",
        "{% macro m(n) %}{{ m(n - 1) ~ m(n - 1) if n }}{% endmacro %}{{ m(60) }}",
        "{% set x = 'x' * 99999 %}{% set y %}{% for a in x %}{{ x }}{% endfor %}{% endset %}",
        "{% set n = namespace(x='x') %}{% for a in 'x' * 60 %}{% set n.x=n.x~n.x %}{% endfor %}",
        "{% set n = namespace(x=[1]) %}{% for a in 'x' * 60 %}{% set n.x=n.x+n.x %}{% endfor %}",
        "{{ 'x' * 10 ** 11 }}",
        "{{ 9 ** (9 ** 9) }}",
    ],
)
def test_a_template_that_runs_away_is_stopped(workshop, text):
    with pytest.raises(UserError) as raised:
        render(workshop, text)

    (fault,) = raised.value.diagnostics
    assert fault.code == "too-large"


def test_loops_and_arithmetic_work_as_in_any_template(workshop):
    text = "{% for a in 'abc' if a != 'b' %}{{ a * 2 ~ (loop.length ** 3 + 1) }}{% endfor %}"

    assert render(workshop, text) == "aa9cc9"
