"""`--course FILE`, whose keys are the options of `tournament` and become a command's defaults."""

import datetime
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dropfour_bots.isolation.limits import Limits
from dropfour_client.cli.options.course import included_paths
from dropfour_protocol import DropfourError

if TYPE_CHECKING:
    from dropfour_client.tournament.grading.course_file import CourseFile

Defaults = dict[str, Any]

# These take a file, or else one of their own words.
_WORDS = {"openings": r"empty|(random|balanced)(\s*:.*)?", "aliases": "random|off"}
# They say where the tournament runs, which is not where a league's uploads do.
_OF_ONE_MACHINE = ("cluster", "parallel")


class CourseCommand(click.Command):
    """A command with `--course`. What the command line or a variable gives wins over the file."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        option = click.Option(
            ["--course"],
            type=click.Path(dir_okay=False, path_type=Path),
            expose_value=False,
            help="A course file: options and a rubric. `dropfour new --course` writes one.",
        )
        self.params.insert(0, option)

    def defaults(self, values: Defaults, given: Defaults) -> Defaults:
        """The file's `values` that this command takes, when its command line has `given`."""
        return {key: value for key, value in values.items() if key not in _OF_ONE_MACHINE}

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        parsed, _, order = self.make_parser(ctx).parse_args(list(args))
        given = {parameter.name: parsed.get(parameter.name) for parameter in order}
        if not isinstance(path := given.get("course"), str) or "help" in given:
            return super().parse_args(ctx, args)
        course = ctx.meta[__name__] = _read(Path(path))
        taken = self.defaults(course.options, given)
        names = {key: option.name for key, option in _options_of(self).items()}
        ctx.default_map = {names[key]: value for key, value in taken.items() if key in names}
        try:
            return super().parse_args(ctx, args)
        except click.BadParameter as error:
            name = error.param.name if error.param else ""
            if name in given or name not in ctx.default_map:
                raise
            with course.blaming(name):
                raise DropfourError(error.message) from None


def given_course_file() -> "CourseFile | None":
    return click.get_current_context().meta.get(__name__)


def course_value(key: str) -> Any:
    """What the course file gives for an option of `tournament`, such as `due`, or else None."""
    course = given_course_file()
    if course is None or key not in course.options:
        return None
    return _keys()[key].type_cast_value(click.get_current_context(), course.options[key])


def with_course_limits(limits: Limits) -> Limits:
    """The limits with the course file's time and memory, for a command with no such options."""
    given = {key: course_value(key) for key in ("start_seconds", "memory_mb")}
    return replace(limits, **{key: value for key, value in given.items() if value})


def course_secrets() -> list[Path]:
    """The course file and the staff's files that it names, which no bot may be given."""
    if (course := given_course_file()) is None:
        return []
    for folder in included_paths():
        for path in course.secrets:
            if path.resolve().is_relative_to(folder.resolve()):
                raise DropfourError(
                    f"{path} is within {folder}, which every entry gets a copy of; "
                    "move it, or narrow `include`"
                )
    return course.secrets


def is_file(key: str, value: Any) -> bool:
    """Whether this value of an option is a path."""
    if key in _WORDS:
        return bool(value) and not re.fullmatch(_WORDS[key], value.strip(), re.IGNORECASE)
    return isinstance(_keys()[key].type, click.Path)


def _options_of(command: click.Command) -> dict[str, click.Option]:
    options = (one for one in command.params if isinstance(one, click.Option))
    return {one.opts[-1].removeprefix("--").replace("-", "_"): one for one in options}


@cache
def _keys() -> dict[str, click.Option]:
    from dropfour_client.cli.tournament import command

    return {key: option for key, option in _options_of(command).items() if key != "course"}


def _read(path: Path) -> "CourseFile":
    """Its options are left as the command line would have them."""
    from dropfour_client.tournament.grading.course_file import CourseFile

    course = CourseFile(path, _keys())
    for key, value in course.options.items():
        with course.blaming(key):
            if _keys()[key].multiple:
                values = value if isinstance(value, list) else [value]
                course.options[key] = [_argument(course, key, one) for one in values]
            else:
                course.options[key] = _argument(course, key, value)
    return course


def _argument(course: "CourseFile", key: str, value: Any) -> Any:
    from dropfour_client.tournament.grading.course_file import require

    option, kind = _keys()[key], type(value)
    if option.is_flag:
        require(kind is bool, value, "true or false, with no quotes")
        return value
    if isinstance(option.type, click.types.IntParamType):
        require(kind is int, value, "a whole number, with no quotes")
        require(key != "games" or value % 2 == 0, value, "even, so that both bots get each seat")
    elif isinstance(option.type, click.types.FloatParamType):
        require(kind in (int, float), value, "a number, with no quotes")
    elif isinstance(value, datetime.date):
        value = value.isoformat()
    else:
        require(kind is str, value, "one piece of text, in quotes")
    if is_file(key, value):
        return course.file(value)
    try:
        option.type.convert(value, option, None)
    except click.BadParameter as error:
        raise DropfourError(error.message) from None
    return course.spec(value) if option.metavar == "SPEC" else value
