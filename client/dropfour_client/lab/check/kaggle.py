"""What Kaggle would refuse in a bot."""

from dropfour_bots.adapters.python_bot import PythonBot
from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.spec import Spec
from dropfour_bots.submissions.dependencies import imported_packages, imports
from dropfour_bots.submissions.items import locate
from dropfour_protocol.errors import listed

_CURE = "`dropfour export --kaggle` writes a file that suits it"


def kaggle_objections(spec: Spec, bot: TimedBot) -> list[str]:
    if spec.kind != "kaggle" or not isinstance(bot, PythonBot):
        cure = [_CURE] * (spec.kind == "python")
        return ["Kaggle takes only a Python file that ends with agent(obs, config)", *cure]
    modules = list(imports(*locate(spec.file)).modules.values())
    found = bot.kaggle_objections()
    if ours := sorted(name for name in imported_packages(modules) if name.startswith("dropfour")):
        found.append(f"it imports {listed(ours)}, which Kaggle does not have")
    if not spec.written and (helpers := [file.name for file in modules[1:]]):
        found.append(f"it imports {listed(helpers)}, which one uploaded file would lack")
    return [*found, _CURE] if found else []
