import pytest

from earmark.cli.options import load_arguments
from earmark.errors import InputError, UsageError
from earmark.systems.settings_file import SettingsFile


def test_set_overrides_a_settings_file_and_values_have_types(tmp_path):
    SettingsFile("parakeet", {"a": 1, "b": 2}).write(path := tmp_path / "tuned.json")
    (chosen,) = load_arguments(None, assignments=["b=2.5", "c=x=y"], settings=[str(path)])
    assert chosen["settings"] == {"a": 1, "b": 2.5, "c": "x=y"}


def test_a_settings_file_holds_for_a_variant_of_its_system(tmp_path):
    SettingsFile("ctc-ws", {"bonus": 4}).write(path := tmp_path / "tuned.json")
    (chosen,) = load_arguments(["ctc-ws,beam=9"], settings=[str(path)])
    assert (chosen["system"], chosen["settings"]) == ("ctc-ws,beam=9", {"bonus": 4})


def test_with_several_systems_a_prefix_says_which():
    chosen = load_arguments(
        ["whisper", "mine:load"], ["mine:load:C:/m"], assignments=["whisper:a=1"]
    )
    assert [(c["model"], c["settings"]) for c in chosen] == [(None, {"a": 1}), ("C:/m", {})]


@pytest.mark.parametrize(
    ("systems", "given", "message"),
    [
        (["parakeet", "whisper"], "a=1", "say which"),
        (["parakeet"], "whisper:a=1", "needs --system whisper"),
        (["parakeet"], "a", "KEY=VALUE"),
    ],
)
def test_a_setting_that_fits_no_system_is_wrong_usage(systems, given, message):
    with pytest.raises(UsageError, match=message):
        load_arguments(systems, assignments=[given])


@pytest.mark.parametrize(
    ("content", "error", "message"),
    [
        ('{"format": 1, "system": "whisper", "settings": {}}', UsageError, "for whisper"),
        ('{"format": 2}', InputError, "newer Earmark"),
        ('{"beam": 4}', InputError, "not a settings file"),
        ("beam = 4", InputError, "not valid JSON"),
    ],
)
def test_a_wrong_settings_file_says_why(tmp_path, content, error, message):
    (path := tmp_path / "tuned.json").write_text(content, "utf-16")
    with pytest.raises(error, match=message):
        load_arguments(None, settings=[str(path)])
