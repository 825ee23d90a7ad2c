"""Small packs, written in the test that needs them."""

from companion.packs.loader import read_pack

ABOUT = 'format = 1\ntitle = "Trial"\n'
HEAD = 'title = "The Trial"\nstory = "A story."\nchallenge = "A challenge."\n'
PASS = '{ say = "Well done.", result = "passed" }'
FAIL = '{ say = "Too bad.", result = "failed" }'

PAGE = """The Tollkeeper

A pole lies across the road, and a hand comes out of the hut.

“Two {coins} a head,” says the hand.

The Challenge

Balance a coin on your nose.

  • Everyone tries once.

    • The Reader goes last.

HELP FROM AN ITEM

The RING may stand in for a coin.

Success. Most coins stay up.

Failure. Most coins fall.

————
⧖ ⧖ ⧖
————

If the Challenge was passed, the steadiest traveller wins the Bargain of the Tollkeeper.

If the Challenge was failed, the pole stays down.

  • The party suffers the Curse of the Tollkeeper.

————
⧖ ⧖ ⧖
————

The hut was empty all along.
"""


def encounter(*start, head=HEAD, **parts):
    """Each step is an inline table."""
    runs = {"start": start, **parts}
    return head + "".join(f"steps.{part} = [{', '.join(steps)}]\n" for part, steps in runs.items())


def files_of(**texts):
    """`trial=` is an encounter; `words=`, `cards=` and `pack=` are what they say."""
    places = {"words": "words/mine.toml", "cards": "cards.toml", "pack": "pack.toml"}
    named = {places.get(name, f"encounters/{name}.toml"): text for name, text in texts.items()}
    return {name: text.encode() for name, text in ({"pack.toml": ABOUT} | named).items()}


def pack_of(**texts):
    return read_pack(files_of(**texts))


def write_pack(folder, **texts):
    for name, content in files_of(**texts).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
