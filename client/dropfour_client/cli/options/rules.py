"""The `--rules` option."""

import click

from dropfour_protocol.rules import STANDARD, Rules, RulesError

RULES_HELP = "The board, as COLUMNSxROWS[:CONNECT], such as 8x7 or 11x9:5."


class _RulesType(click.ParamType[Rules]):
    name = "RULES"

    def convert(
        self, value: str | Rules, param: click.Parameter | None, ctx: click.Context | None
    ) -> Rules:
        try:
            return value if isinstance(value, Rules) else Rules.parse(value)
        except RulesError as error:
            self.fail(str(error), param, ctx)


RULES = _RulesType()

rules_option = click.option(
    "--rules", type=RULES, default=str(STANDARD), show_default=True, help=RULES_HELP
)


def rules_are_given() -> bool:
    source = click.get_current_context().get_parameter_source("rules")
    return source is click.core.ParameterSource.COMMANDLINE
