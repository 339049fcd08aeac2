"""No secret reaches a report, a recording, a snapshot or the terminal."""

import re

import pytest

from pytest_webbench.inputs import masking
from pytest_webbench.inputs.secrets import Secret

KEY = "sk-Zq81x/SECRET+0123456789abcdef"
CASE = {"a/source.md": "Boats sail.", "a/expected.md": "Boats sail."}
REPORTS = ["--webbench-html=o/r.html", "--webbench-markdown=o/r.md", "--webbench-csv=o/r.csv", "--junitxml=o/r.xml"]
REPORTS += ["--webbench-record=o/rec", "-ojunit_logging=all", "--showlocals"]
EXTRACTORS = """
    import os, urllib.parse, warnings, pytest_webbench as wb
    def raises(text, **options):
        print("calling with", options, os.environ.get("MY_TOKEN"))
        raise RuntimeError(f"401 for {options} {urllib.parse.quote_plus(os.environ.get('MY_TOKEN', ''))}")
    def raises_one(text, api_keys):
        warnings.warn(api_keys)
        raise RuntimeError(api_keys.split(",")[1])
    def echoes(text):
        key = os.environ["MY_TOKEN"]
        return wb.Extraction(f"Bad key {key}", fields={"debug": [key], key: 1}, hits=[wb.Hit(url=f"https://e.org/{key}")])
    def loads(text):
        os.environ["FROM_DOTENV_KEY"] = key = open("key.txt").read()
        raise RuntimeError(key)
"""


@pytest.fixture(autouse=True)
def nothing_learnt(monkeypatch):
    monkeypatch.setattr(masking, "_known", {})


def leaks(project, run):
    written = {name: data.decode() for name, data in project.files().items() if name.startswith(("o/", "a/snapshot"))}
    return [
        name for name, text in {"terminal": run.text, "json": str(run.summary), **written}.items() if "SECRET" in text
    ]


@pytest.mark.parametrize(
    ("extractor", "flags", "settings"),
    [
        ("ext:raises", [f"--webbench-option=apiKey={KEY}"], ""),
        ("ext:raises", ["--webbench-option", f'headers={{"Authorization": "Bearer {KEY}"}}'], "isolate: false"),
        ("ext:raises", ["--webbench-option=password=SECRET"], ""),
        ("ext:raises", ["--webbench-option=base_url=https://me:SECRET99@e.org/?sig=SECRET77"], ""),
        ("ext:raises", [f"--webbench-option=nobody.token={KEY}"], ""),
        (None, [], f"extractor: {{spec: 'ext:raises', options: {{auth: [me, {KEY}]}}}}"),
        ("ext:loads", ["-n2"], ""),
        (f"cmd:sh -c 'echo $0 $1 >&2; cat' --api-key {KEY}", [], ""),
        (f"worker:sh -c 'read line; echo $0 $1 >&2; echo $1' --api-key {KEY}", [], ""),
        (f"cmd:env DB_PASSWORD={KEY} printenv DB_PASSWORD", ["--snapshot-update"], ""),
        (f"cmd:echo -H 'X-Api-Key: {KEY}' {'x' * 30}", ["--webbench-option=format=json"], ""),
        (f"cmd:true -H 'Authorization: ApiKey {KEY}' -H 'Cookie: a=b; id=SECRET1234' --password a&SECRET", [], ""),
        ("ext:raises_one", [f"--webbench-option=api_keys=first1111,{KEY},third3333"], "isolate: false"),
        (None, [], f"extractor: 'cmd:nowhere --token={KEY}'"),
    ],
    ids=[
        "option",
        "header option",
        "password",
        "address",
        "option of another extractor",
        "settings",
        "loaded under xdist",
        "command",
        "worker",
        "variable in a command",
        "shortened output",
        "headers in a command",
        "one of several keys",
        "missing program",
    ],
)
def test_options_and_arguments(project, extractor, flags, settings):
    project.write(CASE | {"ext.py": EXTRACTORS, "key.txt": KEY, "webbench.yaml": settings})
    run = project.run(*REPORTS, *flags, extractor=extractor)
    assert leaks(project, run) == []
    assert re.search(r"\[[\w.-]*(key|token|password|auth)\w*\]", f"{run.text}{run.summary}", re.IGNORECASE)


@pytest.mark.parametrize("extractor", ["ext:raises", "ext:echoes", "fixture:broken"])
def test_the_environment(project, monkeypatch, extractor):
    fixture = (
        "import os, pytest\n@pytest.fixture\ndef broken():\n    key = os.environ['MY_TOKEN']\n    raise KeyError(key)"
    )
    project.write(CASE | {"ext.py": EXTRACTORS, "conftest.py": fixture})
    monkeypatch.setenv("MY_TOKEN", KEY)
    run = project.run(*REPORTS, "--snapshot-update", extractor=extractor)
    assert leaks(project, run) == []
    assert b"[MY_TOKEN]" in b"".join(project.files().values())
    assert ("An output held the secret [MY_TOKEN]" in run.text) == (extractor == "ext:echoes")


SIGNATURE = "k7Fq29ZxAb"
PICTURE = f"![pier](https://cdn.example/pier.png?signature={SIGNATURE})"
TELLERS = """
    def extract(text, case, **options):
        if case.name.endswith("b"):
            return text + PICTURE
        if text == "prints":
            print("skipping", PICTURE)
        if text == "raises":
            raise ValueError(PICTURE)
        return text
"""
FIXTURE_THAT_SETS_A_KEY = f"""
    import pytest
    @pytest.fixture(autouse=True)
    def key(monkeypatch): monkeypatch.setenv("CDN_KEY", "{SIGNATURE}")
"""


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"a/source.md": "prints"}, id="its log"),
        pytest.param({"a/source.md": "raises"}, id="its error"),
        pytest.param({"a/conftest.py": FIXTURE_THAT_SETS_A_KEY}, id="its environment"),
        pytest.param(
            {"a/webbench.yaml": f"extractor: {{spec: 'ext:extract', options: {{api_key: {SIGNATURE}}}}}"},
            id="its options",
        ),
    ],
)
def test_one_case_does_not_change_the_output_of_another(project, files):
    project.write(CASE | {"b/source.md": "Boats sail.", "b/expected.md": "Boats sail."} | files)
    project.write({"webbench.yaml": "extractor: 'ext:extract'", "ext.py": f"    PICTURE = {PICTURE!r}{TELLERS}"})
    project.run("--snapshot-update")
    assert (project.path / "b/snapshot.md").read_text() == f"Boats sail.{PICTURE}"


def test_a_key_that_the_worker_has_loaded_is_masked_in_its_output(project):
    loader = f"import os\ndef run(text):\n    os.environ['DOTENV_KEY'] = {KEY!r}\n    return text + {KEY!r}"
    project.write(CASE | {"ext.py": loader})
    assert leaks(project, project.run(*REPORTS, "--snapshot-update", extractor="ext:run")) == []
    assert (project.path / "a/snapshot.md").read_text() == "Boats sail.[DOTENV_KEY]"


def test_a_key_that_the_extractor_takes_out_of_the_environment_is_masked(project, monkeypatch):
    monkeypatch.setenv("SVC_API_KEY", KEY)
    project.write(CASE | {"webbench.yaml": "isolate: false"})
    project.write({"popping.py": "import os\nKEY = os.environ.pop('SVC_API_KEY')\ndef run(text): return text + KEY"})
    assert leaks(project, project.run("--snapshot-update", extractor="popping:run")) == []


@pytest.mark.parametrize(
    ("name", "value", "output", "masked"),
    [
        pytest.param("api_key", "sk_live_k7Fq29", r"sk\_live\_k7Fq29", "[api_key]", id="in Markdown"),
        pytest.param("api_key", "k7Fq&29Zx", "k7Fq&amp;29Zx", "[api_key]", id="in HTML"),
        pytest.param(
            "password", "tulip", "tulip https://me:tulip@e.org", "tulip https://me:[password]@e.org", id="in an address"
        ),
    ],
)
def test_an_output_hides_a_secret_however_it_is_written(name, value, output, masked):
    assert masking.OutputMasker([Secret(name, value)], source=str)(output) == masked


def test_a_placeholder_is_stored_as_it_was_returned(project):
    project.write(CASE | {"ext.py": "def run(text, image_token): return f'{text} {image_token}'"})
    project.run("--snapshot-update", "--webbench-option=image_token=IMAGE_PLACEHOLDER", extractor="ext:run")
    assert (project.path / "a/snapshot.md").read_text() == "Boats sail. IMAGE_PLACEHOLDER"


def test_a_pages_own_words_are_never_masked(project, monkeypatch):
    text = "Install postgres, then sort by description. <!-- page --> [Help](https://example.org/help)"
    project.write({"a/source.md": text, "b/source.pdf": "", "a/expected.md": text, "b/expected.md": text})
    project.write({"ext.py": f"def run(path, sort_key, max_tokens, page_break_token): return {text!r}"})
    monkeypatch.setenv("POSTGRES_PASSWORD", "postgres")
    options = ["--webbench-option=sort_key=description", "--webbench-option=max_tokens=4096000"]
    monkeypatch.setenv("AUTH_URL", "https://example.org")
    run = project.run(*options, "--webbench-option=page_break_token=<!-- page -->", extractor="ext:run")
    assert (run.code, "max_tokens=4096000" in run.text) == (0, True)


def test_a_secret_that_was_cut_in_two_is_masked():
    masking.learn({"api_key": KEY})
    assert masking.mask(f"sent {KEY[:20]} … {KEY[-14:]}.") == "sent [api_key] … [api_key]."


def test_what_only_looks_like_a_secret_stays():
    command = (
        "pytest tests/test_auth.py::test_it --webbench-extractor auth:extract --key-file id.pem --use-token {path}"
    )
    masking.learn(command.split())
    assert masking.mask(command) == command


@pytest.mark.parametrize(
    ("secret", "masked"),
    [
        pytest.param("tuliped", "[token] x{}x", id="seven letters"),
        pytest.param("tulipped", "[token] x[token]x", id="eight letters"),
    ],
)
def test_a_short_secret_is_masked_only_where_it_stands_alone(secret, masked):
    masking.learn({"token": secret})
    assert masking.mask(f"{secret} x{secret}x") == masked.format(secret)


def test_a_secret_inside_another_does_not_break_it_up():
    masking.learn({"token": "tulipped", "password": "red-tulipped-99"})
    assert masking.mask("red-tulipped-99") == "[password]"


def test_an_output_keeps_a_key_that_its_source_has():
    masker = masking.OutputMasker([Secret("api_key", KEY)], source=lambda: f"Use {KEY}")
    assert (masker(KEY), masker.masked_names) == (KEY, set())


def test_only_credentials_are_left_out_of_hashed_settings():
    secrets = [Secret("password", "tulip"), Secret("sort_key", "title")]
    assert masking.without_credentials("tulip title", secrets) == "[secret] title"
