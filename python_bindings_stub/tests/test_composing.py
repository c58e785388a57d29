"""`when`, `by_epoch` and named banks, through the command, the loader and the adapters."""

import json
import pickle
import shutil
import subprocess
import sys
from unittest import mock

import jsonschema
import numpy as np
import pytest
import yaml
from conftest import RATE, read_rows, voice, write_rows

import badline
from badline import ByEpoch, Choice, Normal, Range, steps

RECIPE = {"steps": [{"type": "noise", "bank": "car", "when": {"domain": "car"}, "snr_db": 5}]}
IN_CAR = {"a": True, "b": False, "c": False, "d": True}


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(["cars/one", "offices/one", *IN_CAR]):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        badline.save(f"{name}.wav", voice(seed, 0.3), RATE)
    domains = {"a": {"domain": "car"}, "b": {"domain": "bus"}, "c": {}, "d": {"domain": "car"}}
    rows = [
        {"id": id, "audio_filepath": f"{id}.wav", "duration": 0.3, "text": "x", **domain}
        for id, domain in domains.items()
    ]
    write_rows(tmp_path / "in.jsonl", rows)
    (tmp_path / "r.yaml").write_text(json.dumps(RECIPE))
    return tmp_path


def car_graph():
    return badline.Graph(RECIPE, noise={"car": "cars", "office": "offices"})


def command(line):
    run = [sys.executable, "-m", "badline", *line.split()]
    return subprocess.run(run, capture_output=True, text=True, check=False)


def noisy(rows):
    assert {step["file"] for row in rows for step in row["trace"]} == {"car/one"}
    return {row["id"]: bool(row["trace"]) for row in rows}


def test_the_command_goes_by_fields_and_refuses_a_rerun_on_other_fields_or_sound(here):
    line = "augment in.jsonl -o out --recipe r.yaml --noise car=cars"
    assert "no clip has" in command(line.replace("in.jsonl -o out", "a.wav -o o.wav")).stderr
    assert command(line).returncode == 0
    assert noisy(read_rows("out/manifest.jsonl")) == IN_CAR
    assert command(line).returncode == 0
    assert "another" in command(line.replace("=cars", "=offices")).stderr
    text = (here / "in.jsonl").read_text()
    (here / "in.jsonl").write_text(text.replace("bus", "car"))
    assert "field that steps go by" in command(line).stderr
    (here / "in.jsonl").write_text(text.replace("domain", "domains"))
    assert "which no clip has; did you mean 'domains'?" in command(line).stderr


@pytest.mark.parametrize(
    ("banks", "error"),
    [
        ("", "named 'car': pass --noise car=FOLDER"),
        ("--noise car=", "has a name and no path"),
        ("--noise cars", "steps read only the banks named car"),
        ("--noise car=cars --noise office=offices", "office=offices has no effect"),
        ("--noise car=cars --noise offices", "each needs a name"),
        ("--noise car=cars --noise car=offices", "names 'car' twice"),
    ],
)
def test_the_command_refuses_banks_that_do_not_fit(here, banks, error):
    assert error in command(f"augment in.jsonl -o out --recipe r.yaml {banks}").stderr


def test_a_path_with_an_equals_sign_is_a_path_unless_it_could_be_both(here):
    shutil.copytree("cars", "lang=en")
    line = "augment a.wav -o out.wav --recipe mobile-hd --noise lang=en"
    assert command(line).returncode == 0
    shutil.copytree("cars", "en")
    assert "could be a path, or a name and a path" in command(line).stderr


def test_a_recipe_is_a_condition_beside_clean(here):
    report = badline.evaluate(
        "in.jsonl",
        lambda audios: ["x"] * len(audios),
        "r.yaml",
        noise={"car": "cars"},
        output="out",
    )
    assert [each.name for each in report.conditions] == ["clean", "r"]
    assert [each.wer for each in report.conditions] == [0, 0]
    heard = [row for row in read_rows("out/hypotheses.jsonl") if row["condition"] == "r"]
    assert noisy(heard) == IN_CAR


def test_the_loader_goes_by_fields_and_knows_its_banks_again(here):
    def loader():
        return badline.Loader("in.jsonl", pickle.loads(pickle.dumps(car_graph())), batch_size=1)

    rows = [{"id": batch["id"][0], "trace": batch["trace"][0]} for batch in loader()]
    assert noisy(rows) == IN_CAR
    begun = loader()
    batches = iter(begun)
    next(batches)
    state = begun.state_dict()
    loader().load_state_dict(state)
    shutil.copy("offices/one.wav", "cars/one.wav")
    with pytest.raises(badline.UsageError, match="banks"):
        loader().load_state_dict(state)


def test_a_graph_and_the_adapters_go_by_a_rows_fields(here):
    from badline.huggingface import Transform
    from badline.torch import AugmentedDataset

    graph, audio = car_graph(), voice(9)
    rows = [row | {"audio": audio, "sample_rate": RATE} for row in read_rows("in.jsonl")]
    rows[0]["domain"] = np.str_("car")
    whole = [{"domain": None} | row for row in rows]
    outputs = graph.batch([audio] * 4, RATE, ids=list(IN_CAR), fields=whole)
    assert [bool(out.trace) for out in outputs] == list(IN_CAR.values())
    assert noisy(list(AugmentedDataset(rows, graph, epoch=0, optional_fields="domain"))) == IN_CAR
    mapped = [Transform(graph, epoch=0)(row) for row in whole]
    assert noisy([row | {"trace": json.loads(row["trace"])} for row in mapped]) == IN_CAR
    assert "car/one" in badline.preview(graph, audio, RATE, draws=1, row=rows[0])
    with pytest.raises(badline.UsageError, match="row="):
        graph(audio, RATE, id="a")


def test_datasets_refuse_a_field_that_no_clip_has(here):
    import datasets

    from badline.huggingface import Transform
    from badline.torch import ManifestDataset

    graph = badline.Graph([{"type": "gain", "gain_db": -3, "when": {"domian": "car"}}])
    with pytest.raises(badline.UsageError, match="'domian', which no clip has"):
        ManifestDataset("in.jsonl", graph)
    assert noisy(list(ManifestDataset("in.jsonl", car_graph(), epoch=0))) == IN_CAR
    table = datasets.Dataset.from_dict({"id": ["a"], "audio": ["a.wav"], "domain": ["car"]})
    with pytest.raises(badline.UsageError, match="did you mean 'domain'"):
        table.with_transform(Transform(graph, epoch=0))[0]


def test_a_row_that_comes_alone_must_name_each_field_or_have_leave_to_lack_it(here):
    from lhotse import Recording

    from badline.lhotse import Transform
    from badline.torch import AugmentedDataset

    slip = badline.Graph([{"type": "gain", "gain_db": -3, "when": {"domian": {"not": "car"}}}])
    row = {"id": "a", "audio": voice(0), "sample_rate": RATE, "domain": "car"}
    cut = Recording.from_file("a.wav").to_cut()
    cut.custom = {"domain": "car"}
    for degrade in (
        lambda: slip(row["audio"], RATE, id="a", row=row),
        lambda: slip.batch([row["audio"]], RATE, ids=["a"], fields=[row]),
        lambda: badline.preview(slip, row["audio"], RATE, row=row),
        lambda: AugmentedDataset([row], slip, epoch=0)[0],
        lambda: Transform(slip, epoch=0)(cut),
    ):
        with pytest.raises(badline.UsageError, match=r"'domian'.*did you mean 'domain'"):
            degrade()
    with pytest.raises(badline.UsageError, match="no step goes by 'domain'"):
        Transform(slip, optional_fields=["domain"])
    lenient = Transform(car_graph(), epoch=0, optional_fields=["domain"])
    assert lenient(cut).trace
    cut.custom = None
    assert not lenient(cut).trace


def test_if_bank_never_leaves_a_step_out_for_a_bank_that_was_given_under_another_name(here):
    car = {"type": "noise", "bank": "car", "if_bank": True, "snr_db": 5}
    office, anywhere = car | {"bank": "office"}, {"type": "noise", "snr_db": 5}
    for recipe, noise in (
        ([car], {"vehicle": "cars"}),
        ([car], "cars"),
        ([car, office], {"office": "offices", "vehicle": "cars"}),
        ([car, anywhere], {"cra": "cars"}),
    ):
        with pytest.raises(badline.UsageError, match="for want of the noise bank 'car'"):
            badline.Graph(recipe, noise=noise)
        with pytest.raises(badline.UsageError, match="for want of the noise bank 'car'"):
            badline.evaluate("in.jsonl", list, {"steps": recipe}, noise=noise)
    (here / "r.yaml").write_text(json.dumps({"steps": [car, anywhere]}))
    assert "given: cra" in command("augment in.jsonl -o o --recipe r.yaml --noise cra=cars").stderr

    for recipe, noise, ran in (
        ([car], None, 0),
        ([car], {"car": "cars", "office": "offices"}, 1),
        ([car, office], {"office": "offices"}, 1),
        ([car, anywhere], {"office": "offices"}, 1),
        ([car, anywhere], "offices", 1),
    ):
        assert len(badline.Graph(recipe, noise=noise)(voice(0), RATE, id="a").trace) == ran
    apart = {"conditions": [{"name": each["bank"], "steps": [each]} for each in (car, office)]}
    assert not badline.evaluate("in.jsonl", lambda _: ["x"], apart, noise={"car": "cars"}).failures


def test_a_bank_is_listed_on_the_threads_that_were_asked_for(here, monkeypatch):
    with pytest.raises(badline.UsageError, match="threads is 5000"):
        badline.Bank("in.jsonl", threads=5000)
    native = mock.Mock(wraps=badline.bank._native.Bank)
    monkeypatch.setattr(badline.bank._native, "Bank", native)
    pickle.loads(pickle.dumps(badline.Bank("cars", threads=3)))
    badline.evaluate("in.jsonl", lambda _: ["x"], "r.yaml", noise={"car": "cars"}, threads=1)
    assert [call.args[-1] for call in native.call_args_list] == [3, 3, 1]


def test_a_folder_has_durations_to_go_by(here):
    badline.save("cars/long.wav", voice(1, 1.0), RATE)
    graph = badline.Graph([{"type": "gain", "gain_db": -3, "when": {"duration": {"min": 0.5}}}])
    badline.augment(graph, "cars", "out")
    ran = {row["id"]: bool(row["trace"]) for row in read_rows("out/manifest.jsonl")}
    assert ran == {"long": True, "one": False}


def test_lhotse_goes_by_the_fields_of_cuts_and_of_their_supervisions(here):
    from lhotse import Recording, SupervisionSegment

    from badline.lhotse import Transform

    def is_noisy(custom, *domains):
        cut = Recording.from_file("a.wav").to_cut()
        cut.custom = custom
        cut.supervisions = [
            SupervisionSegment(str(i), "a", 0, 0.3, custom={"domain": domain})
            for i, domain in enumerate(domains)
        ]
        return bool(Transform(car_graph(), epoch=0)(cut).trace)

    assert is_noisy({"domain": "car"})
    assert is_noisy(None, "car", "car")
    assert not is_noisy(None, "car", "bus")


def test_copies_stay_in_the_epoch_of_a_curriculum(here):
    graph = badline.Graph([steps.Gain(gain_db=ByEpoch({0: -1, 1: -2, 2: -3}))])
    badline.augment(graph, "in.jsonl", "out", epoch=1, copies=3)
    assert {row["trace"][0]["gain_db"] for row in read_rows("out/manifest.jsonl")} == {-2}


def test_typed_steps_and_the_schema_have_every_kind_of_draw_and_key():
    typed = [
        steps.Noise(bank="car", snr_db=Normal(12, 4, together="q"), when={"a": 1}, if_bank=True),
        steps.Hum(snr_db=Choice(10, 20, weights=[1, 3]), p=ByEpoch({0: 0.1, 10: 0.5})),
        steps.Equalizer(curve={100: -20, 300: Range(-3, 3, together={"q": -0.5})}),
        steps.Recipe(from_="phone-line", when={"b": {"not": ["x", "y"]}, "c": {"min": 2}}),
    ]
    written = yaml.safe_load("""
        - {type: noise, bank: car, snr_db: {mean: 12, sd: 4, together: q}, when: {a: 1},
           if_bank: true}
        - {type: hum, snr_db: {choice: [10, 20], weights: [1, 3]}, p: {by_epoch: {0: 0.1, 10: 0.5}}}
        - {type: equalizer, curve: {100: -20, 300: {min: -3, max: 3, together: {q: -0.5}}}}
        - {type: recipe, from: phone-line, when: {b: {not: [x, y]}, c: {min: 2}}}""")
    assert typed == written
    validator = jsonschema.Draft7Validator(json.loads(command("steps --schema").stdout))
    validator.validate({"steps": written})
    validator.validate(badline.Graph(typed).recipe)
    for step in (
        {"type": "recipe"},
        {"type": "gain", "gain_db": {"mean": 1}},
        {"type": "clean", "p": {"by_epoch": {0: 2}}},
        {"type": "clean", "p": {"min": 0, "max": 1}},
        {"type": "clean", "when": {"a": {"is": 1}}},
        {"type": "equalizer", "curve": {100: 99}},
    ):
        assert not validator.is_valid({"steps": [step]})
