import pytest
from hypothesis import given, strategies

from qagplus_distractor import flaws, prompt
from qagplus_distractor.drafting import ReviewedDraft
from qagplus_distractor.forms import tidy
from qagplus_distractor.pools import filtered_pool
from qagplus_distractor.writer import parse_key, parse_wrong

PARAGRAPH = "Keepers switched to kerosene because whale oil had tripled in price. The lenses had to be cleaned daily."
QUESTION = "Why did the keepers switch to kerosene?"
KEY = "Their old fuel had become far more expensive"
SOUND = [
    "The lenses were hard to keep clean",
    "A new law limited the hunting of whales",
    "Supply ships stopped carrying oil",
]


def reviewed(key, wrong):
    return ReviewedDraft(1.0, key, 1.0, dict.fromkeys(wrong, 1.0))


def test_what_the_critic_doubts_is_rejected_and_the_soundest_set_comes_first():
    doubted = {"The sea had grown far too shallow": 0.01, "Kerosene gave a brighter light in fog": 0.6}
    pool = filtered_pool(PARAGRAPH, QUESTION, ReviewedDraft(1.0, KEY, 1.0, doubted | dict.fromkeys(SOUND, 1.0)))
    assert [(each.text, each.reason) for each in pool.rejected] == [(next(iter(doubted)), "unsound_option")]
    assert [pool.wrong[index] for index in pool.sets[0].members] == SOUND
    skipped = filtered_pool(PARAGRAPH, QUESTION, ReviewedDraft(1.0, KEY, 0.01, skipped="unsound_key"))
    assert (skipped.key, skipped.rejected[0].text, skipped.rejected[0].reason) == ("", KEY, "unsound_key")


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("their old fuel had become far more expensive.", "duplicate"),
        ("Lenses were hard to keep clean", "duplicate"),
        ("Their old fuel had become far more dangerous", "bleu"),
        ("Far more expensive", "overlap"),
        ("Their old fuel was not far more expensive, it has not become so", "negated_key"),
        ("To save money on glass", "grammar_cue"),
        ("The keepers switched", "repeats_stem"),
        ("None of the above", "names_other_options"),
        ("The the lamps were (old", "debris"),
        ("...", "shape"),
    ],
)
def test_a_flawed_option_is_rejected_and_reported(option, reason):
    pool = filtered_pool(PARAGRAPH, QUESTION, reviewed(KEY, [*SOUND, option]))
    assert list(pool.wrong) == SOUND
    assert [each.reason for each in pool.rejected] == [reason]
    assert [list(each.members) for each in pool.sets] == [[0, 1, 2]]


def test_options_that_the_critic_finds_alike_are_not_offered_together():
    draft = reviewed("Put off", ["Completed", "Finished", "Started", "Cancelled"])
    for pair in ({"Completed", "Finished"}, {"Started", "Cancelled"}):
        draft.alike = {frozenset(pair): 0.8}
        pool = filtered_pool(PARAGRAPH, QUESTION, draft)
        assert not pair <= {pool.wrong[index] for index in pool.sets[0].members}


def test_words_that_only_start_alike_are_different():
    assert flaws.key_flaw("Which pigment is in chloroplasts?", "Chlorophyll") is None
    assert flaws.wrong_flaw("What flows along the wire?", "Electrons", "Electrolytes", []) is None


def test_a_bound_that_includes_another_overlaps_it():
    assert flaws.wrong_flaw("How many storms came?", "At least ten", "More than five", []) == "overlap"
    assert flaws.wrong_flaw("How many storms came?", "At least ten", "Fewer than five", []) is None
    assert flaws.wrong_flaw("Where do they nest?", "Under bridges", "Under stones", []) is None


def test_equal_amounts_are_duplicates():
    assert flaws.wrong_flaw("How many clusters were found?", "Twelve", "12", []) == "duplicate"


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Why did he open the clock?", "unfocused_stem"),
        ("What happened?", "unfocused_stem"),
        ("Which fuel was not used by the keepers?", "negative_stem"),
        ("Why did the <unk> keepers change fuel?", "debris"),
        ("Why did Nora say that she could not wait?", None),
    ],
)
def test_stems(question, reason):
    assert flaws.stem_flaw(question) == reason


@pytest.mark.parametrize(
    ("key", "wrong", "reason"),
    [
        (KEY, ["It smoked", "It leaked", "It smelled"], "longest_key"),
        ("In 1870", ["At night", "In winter", "At Easter"], "type_cue"),
        ("80-85 years", ["200 years", "400 years", "100 years"], "type_cue"),
        ("26 keepers", ["300 keepers", "500 people", "90 keepers"], "odd_unit"),
        ("Two weeks", ["Two hours", "Two days", "Two months"], None),
        ("Kerosene", ["Paraffin", "Charcoal", "Beeswax"], "lone_match"),
        ("Large red cups", ["Small red cups", "Large blue cups", "Large red bowls"], "convergence"),
    ],
)
def test_sets_that_give_the_key_away(key, wrong, reason):
    assert flaws.set_flaw(PARAGRAPH, key, wrong) == reason


def test_a_key_that_stands_in_the_question_rejects_the_item():
    assert flaws.key_flaw(QUESTION, "Kerosene") == "key_in_stem"
    assert flaws.key_flaw(QUESTION, KEY) is None


def test_tidy():
    assert [tidy(text) for text in ("a Ph.D.", "at 6 p.m.")] == ["A Ph.D.", "At 6 p.m."]
    assert [tidy(text) for text in (" peat  fires.", "at 6 p.m", "pH levels", "a fire")] == [
        "Peat fires",
        "At 6 p.m.",
        "pH levels",
        "A fire",
    ]


options = strategies.text("AB1É'", min_size=1).map(str.strip).filter(bool)


@given(options, strategies.lists(options, min_size=1, max_size=5), strategies.integers(0, 200))
def test_what_the_writer_learns_parses_back_and_a_cut_off_option_is_dropped(key, wrong, cut):
    assert parse_key(prompt.key_line(key)) == tidy(key)
    assert parse_key(f" {key}") == ""
    finished = [tidy(option) for option in wrong]
    assert parse_wrong(prompt.wrong_line(wrong)) == finished
    partial = parse_wrong(prompt.wrong_line(wrong)[:cut])
    assert partial == finished[: len(partial)]


@given(
    strategies.lists(
        strategies.text(max_size=6) | strategies.sampled_from(["\n", "\nWrong:", ";", " 12", "<|im_end|>"])
    ).map("".join)
)
def test_no_output_of_the_writer_crashes_the_filters(text):
    pool = filtered_pool(PARAGRAPH, QUESTION, reviewed(parse_key(text) or KEY, parse_wrong(text)))
    assert all(option.strip() and "<|" not in option for option in pool.wrong)
    assert pool.key or pool.rejected
