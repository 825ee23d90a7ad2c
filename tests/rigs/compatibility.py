"""Our scripts and styles against MDN's data on the oldest browsers: `make test-compatibility`."""

import json
import re
import tarfile
from collections import defaultdict
from pathlib import Path

import pytest
from packaging.version import Version

from tests.rigs.roots import CHECKOUT, run
from web.app import OLDEST_BROWSERS

DATA = "@mdn/browser-compat-data@8.1.9"
STATIC = CHECKOUT / "web/static"
SAME_NUMBERS = {
    "Safari": ["safari", "safari_ios"],
    "Chrome": ["chrome", "chrome_android"],
    "Firefox": ["firefox"],
}
TESTED_FOR = {"audioSession", "wakeLock", "highlights", "Highlight", "::highlight"}
"""The scripts use these only where they exist."""
ONLY_LOOKS = re.compile("cursor|text-wrap|break-after|accent-color|@page|::-(moz|webkit)-")
"""A browser without these has another pointer, line break, tint or margin."""
SYNTAX = {
    r"\?\?=": "operators.nullish_coalescing_assignment",
    r"\?\.": "operators.optional_chaining",
    r"/[^/\n]*\(\?<[=!]": "regular_expressions.lookbehind_assertion",
    r"static\s*\{": "classes.static.initialization_blocks",
    r"(?m)^(const .*= )?await ": "operators.await.top_level",
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    run("npm", "pack", "--silent", DATA, cwd=folder)
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        return json.load(package.extractfile("package/data.json"))


def reached(version, oldest):
    return version not in (None, False, "preview") and Version(version.lstrip("≤")) <= Version(oldest)


def lacking(feature):
    """Those of the oldest browsers that do not have it. One with a prefix counts: we write both."""

    def has(browser, oldest):
        ways = feature["__compat"]["support"].get(browser, [])
        return any(
            reached(way["version_added"], oldest) and not reached(way.get("version_removed"), oldest)
            for way in (ways if isinstance(ways, list) else [ways])
            if "flags" not in way
        )

    return {
        one for name, oldest in OLDEST_BROWSERS.items() for one in SAME_NUMBERS[name] if not has(one, oldest)
    }


def too_new_in_script(script, data):
    """A member is known by its name alone, so it passes if anything that the browser has is called so."""
    script, owners = re.sub(r"(?m)(^|\s)//.*", "", script), data["api"] | data["javascript"]["builtins"]
    members = defaultdict(list)
    for owner in owners.values():
        for name, member in owner.items():
            members[name].append(member)
    ours = set(re.findall(r"(?:dataset|elements)\??\.(\w+)|(?<![.\w])(\w+)(?=[:,]| \})", script))
    used = {
        name: [owners[name]] for name in re.findall(r"(?<![.\w])([A-Z]\w+)[.(]", script) if name in owners
    }
    for owner, name in re.findall(r"(\w*)\??\.(\w+)", script):
        if static := owners.get(owner, {}).get(f"{name}_static"):
            used[name] = [static]
        elif name in members and not any(name in pair for pair in ours):
            used.setdefault(name, members[name])
    for pattern, path in SYNTAX.items():
        if re.search(pattern, script):
            feature = data["javascript"]
            for step in path.split("."):
                feature = feature[step]
            used[path] = [feature]
    return {name for name, features in used.items() if set.intersection(*map(lacking, features))}


def too_new_in_styles(styles, data):
    styles, css, used = re.sub(r"(?s)/\*.*?\*/", "", styles), data["css"], {}
    for name, value in re.findall(r"[{;]\s*([a-z][a-z-]*):\s([^;{}]*)", styles):
        if known := css["properties"].get(name):
            used[name] = known
            used |= {f"{name}: {word}": known[word] for word in re.findall("[a-z-]+", value) if word in known}
    used |= {mark + name: css["selectors"].get(name) for mark, name in re.findall(r"(::?)([a-z-]+)", styles)}
    used |= {f"@{name}": css["at-rules"].get(name) for name in re.findall("@([a-z-]+)", styles)}
    types = css["types"] | css["types"]["color"]
    used |= {f"{name}()": types.get(name) for name in re.findall(r"[ (,]([a-z-]+)\(", styles)}
    if re.search(r"\{[^}]*&", styles):
        used["nesting"] = css["selectors"]["nesting"]
    return {
        name for name, feature in used.items() if feature and lacking(feature) and not ONLY_LOOKS.match(name)
    }


@pytest.mark.parametrize(
    "path", sorted([*STATIC.rglob("*.js"), *STATIC.rglob("*.css")]), ids=lambda path: path.name
)
def test_the_oldest_browsers_have_all_that_it_uses(path: Path, data):
    too_new_in = too_new_in_script if path.suffix == ".js" else too_new_in_styles
    assert sorted(too_new_in(path.read_text(), data) - TESTED_FOR) == []


def test_what_is_too_new_is_noticed(data):
    script = "form.requestSubmit(); AbortSignal.timeout(5); rows.toSorted(); /(?<=a)b/"
    assert len(too_new_in_script(script, data)) == 4
    styles = "@container (width) { :user-valid { color: color-mix(in srgb, red, red); field-sizing: auto"
    assert {"@container", ":user-valid", "color-mix()", "field-sizing"} <= too_new_in_styles(styles, data)
