import json
from xml.etree import ElementTree

from dropfour_client.lab.experiments.findings import TrialSummary
from dropfour_client.lab.experiments.plan import FIRST_PLAYER
from dropfour_client.lab.experiments.report import as_text
from tests.support import dropfour_here


def test_a_quick_run_reports_every_experiment_and_leaves_the_users_data_alone(home, tmp_path):
    home.mkdir()
    (home / "connect4data.txt").write_text("a learner that read this would refuse it")

    done = dropfour_here(
        "experiments", "--quick", "--seeds=1", "--json", "--charts", tmp_path / "charts"
    )

    rows = {row["experiment"]: row for row in json.loads(done.stdout)["experiments"]}
    assert len(rows) == 14
    assert rows["first_player"]["games"] == rows["random"]["games"] == 200
    assert rows["minimax_after"]["published"] == "98-2"
    assert rows["frozen_dice"]["distinct_games"] == 2 < rows["minimax_after"]["distinct_games"]
    assert rows["montecarlo_dumb"]["won"]["value"] > 0.5
    scaling = next(row for row in rows.values() if row.get("threats"))
    assert scaling["missed"]["value"] == round(scaling["threats_missed"] / scaling["threats"], 4)
    assert [path.name for path in home.iterdir()] == ["connect4data.txt"]
    for name, dots in {"learner.svg": 8, "montecarlo.svg": 3}.items():
        chart = ElementTree.parse(tmp_path / "charts" / name)
        assert len(chart.findall(".//{*}circle")) == dots


def test_the_table_sets_each_seed_and_the_pooled_interval_beside_the_published_figure():
    finding = TrialSummary(FIRST_PLAYER, ((60, 39, 1), (50, 50, 0)), distinct_games=200)

    cells = [cell.strip() for cell in as_text([finding]).splitlines()[2].split("|")]

    assert cells[2:6] == ["55%", "60-39, 50-50", "55.0% (48.1-61.7)", "200/200"]
