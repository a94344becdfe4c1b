import click

from dropfour_client.cli.options.common import server_option
from dropfour_client.display.words import one_line
from dropfour_client.local.identity import addresses_knowing, carry_token, names_at, saved_token
from dropfour_protocol import DropfourError
from dropfour_protocol.connection import server_url
from dropfour_protocol.errors import listed
from dropfour_protocol.names import check_name


@click.command()
@server_option
@click.option("--name", help="Print this name's token, or carry only this one over.")
@click.option(
    "--moved-from",
    metavar="URL",
    help="The server used to be at this address: use the tokens saved for it from now on.",
)
def command(url: str, name: str | None, moved_from: str | None) -> None:
    """Show the tokens saved on this machine, or follow a server to its new address.

    A token is only ever sent to the address that it was saved for. Carry one over only if you
    trust that the server is the same, since it could use your name at the old address.
    """
    name = None if name is None else check_name(name)
    source = url if moved_from is None else server_url(moved_from)
    names = names_at(source) if name is None else [name] * bool(saved_token(source, name))
    if not names:
        others = addresses_knowing(name, source) if name else []
        raise DropfourError(
            f"this machine has no token for {name or 'anyone'} at {source}; "
            + (f"it has one at {listed(others)}" if others else "check the address")
        )
    for one in names:
        if moved_from is not None:
            carry_token(one, source, url)
            click.echo(one_line(f"{one} now has its token at {url} too."))
        else:
            click.echo(one_line(saved_token(url, one) or "" if name else one))
