from functools import cache

import click

from dropfour_bots.isolation import parent_link
from dropfour_client.cli.options.common import server_option
from dropfour_client.local.identity import given_token, require_operator_token
from dropfour_client.local.running import run_until_stopped
from dropfour_client.local.system import lower_priority


@click.command()
@click.argument("service", type=click.Choice(["sparring", "analysis"], case_sensitive=False))
@server_option
def command(service: str, url: str) -> None:
    """Run a server's ten sparring levels, or its analysis, until Ctrl-C.

    `serve` starts these itself; this is for running them on another machine. It needs the
    operator's token, in DROPFOUR_TOKEN or DROPFOUR_OPERATOR_TOKEN.
    """
    token = given_token() or require_operator_token(url)
    report_once = cache(lambda: parent_link.report(service))
    if service == "sparring":
        from dropfour_client.local.sparring import play_every_level

        run_until_stopped(play_every_level(url, token, report_once))
    else:
        lower_priority()
        from dropfour_client.local.analysis import answer_questions

        run_until_stopped(answer_questions(url, token, report_once))
