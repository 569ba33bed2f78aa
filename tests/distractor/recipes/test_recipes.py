import asyncio
import subprocess
import sys
from types import SimpleNamespace

import pytest

from qagplus.errors import InvalidInputError
from qagplus.settings import ServerSettings
from qagplus.v1.common_pb2 import DIFFICULTY_EASY, DIFFICULTY_HARD, DIFFICULTY_MEDIUM, RECIPE_BASELINE, RECIPE_PAPER
from qagplus.v1.distractor_pb2 import WriteOptionsRequest
from qagplus_distractor.recipes import paper
from qagplus_distractor.server import DistractorService
from tests.toys import ToySlot

PARAGRAPH = "Bees carry sweet nectar to the hive."
KEY = "sweet nectar from spring flowers"


def pool_from(monkeypatch, similarities, difficulty, ungrammatical=()):
    class Slot(ToySlot):
        async def proposals(self, random):
            return list(similarities)

        async def fluency(self, texts):
            return [-50 if text in ungrammatical else -20 for text in texts]

    monkeypatch.setattr(paper, "Slot", Slot)
    vectors = SimpleNamespace(similarity=lambda key, text: similarities[text])
    recipe = paper.PaperRecipe(None, SimpleNamespace(encode=str.split), vectors)
    return asyncio.run(recipe.pool(PARAGRAPH, "What do bees carry?", KEY, difficulty, 0))


@pytest.mark.parametrize(
    ("difficulty", "wrong"),
    [
        (DIFFICULTY_EASY, ["dew", "sap", "wax"]),
        (DIFFICULTY_MEDIUM, ["honey", "syrup", "wax"]),
        (DIFFICULTY_HARD, ["wax", "sugar"]),
    ],
)
def test_a_level_takes_nothing_below_its_band_and_what_is_above_it_last(monkeypatch, difficulty, wrong):
    similarities = dict(wax=0.95, coal=0.49, dew=0.5, of=0.6, sap=0.74, honey=0.75, syrup=0.89, sugar=0.9)  # noqa: C408
    pool = pool_from(monkeypatch, similarities, difficulty, ungrammatical={"of"})
    assert (pool.key, pool.wrong, len(pool.sets)) == (KEY, wrong, len(wrong) == 3)


def test_a_near_copy_is_regenerated_and_counted(monkeypatch):
    near = "sweet nectar from spring trees"
    pool = pool_from(monkeypatch, dict.fromkeys(["wax", near, "dew", "sap", "unused"], 0.95), DIFFICULTY_HARD)
    assert pool.wrong == ["wax", "dew", "sap"]
    assert [(each.text, each.reason) for each in pool.rejected] == [(near, "bleu")]
    assert (pool.bleu.accepted, pool.bleu.rejected) == (3, 1)
    assert pool.bleu.sum == pytest.approx((4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25, abs=1e-5)


def test_regeneration_is_bounded(monkeypatch):
    texts = [f"{KEY} {number}" for number in range(40)] + ["wax", "dew", "sap"]
    pool = pool_from(monkeypatch, dict.fromkeys(texts, 0.95), DIFFICULTY_HARD)
    assert (pool.bleu.accepted, pool.bleu.rejected, len(pool.sets)) == (0, paper.REGENERATIONS + 1, 0)


def request_for(recipe, *answers):
    questions = [{"question": "What do bees carry?", "answer": answer} for answer in answers]
    return WriteOptionsRequest(paragraph=PARAGRAPH, questions=questions, recipe=recipe, difficulty=DIFFICULTY_EASY)


def pools(recipe, *answers):
    return asyncio.run(DistractorService(ServerSettings()).WriteOptions(request_for(recipe, *answers), None)).pools


def test_the_baseline_takes_three_other_answers_and_never_the_key_again():
    first, *_, last = pools(RECIPE_BASELINE, "the hive", "nectar", "Bees", "sweet", "Hive")
    assert sorted(first.wrong) == sorted(last.wrong) == ["Bees", "nectar", "sweet"]
    assert (first.key, first.sets[0].members, first.HasField("bleu")) == ("the hive", [0, 1, 2], False)
    assert not any(pool.sets for pool in pools(RECIPE_BASELINE, "the hive", "nectar", "Bees", "Hive"))


@pytest.mark.parametrize(("recipe", "answer", "message"), [(9, "wax", "recipe must be"), (RECIPE_PAPER, " ", "empty")])
def test_a_bad_request_is_refused_before_any_model_loads(recipe, answer, message):
    with pytest.raises(InvalidInputError, match=message):
        pools(recipe, answer)


def test_the_models_load_on_first_use_and_again_after_a_failure(gpt2, tmp_path, monkeypatch):
    monkeypatch.setenv("QAGPLUS_CACHE", str(tmp_path))
    vectors = tmp_path / "vectors.txt"
    service = DistractorService(ServerSettings(paper_model=str(gpt2), vectors=str(vectors), threads=1))
    request = request_for(RECIPE_PAPER, "sweet nectar", "?!", "😀 bee " * 50, "the")

    async def calls():
        with pytest.raises(InvalidInputError, match="no file of word vectors"):
            await service.WriteOptions(request, None)
        vectors.write_text("1 2\nnectar 1 0\n")
        return await asyncio.gather(*(service.WriteOptions(request, None) for _ in range(2)))

    first, second = asyncio.run(calls())
    assert first == second
    assert [pool.key for pool in first.pools] == ["sweet nectar", "", "", "the"]
    assert all("nectar" in option for option in first.pools[0].wrong)


def test_the_default_vectors_are_those_of_the_prepared_model(gpt2, tmp_path, monkeypatch):
    monkeypatch.setenv("QAGPLUS_CACHE", str(tmp_path))
    recipes = DistractorService(ServerSettings(paper_model=str(gpt2), threads=1)).recipes
    assert recipes.prepare().parent == tmp_path
    similarity = recipes._load()._vectors.similarity
    assert similarity("Khwarezmia", "the Khwarezmia") == pytest.approx(1)
    assert similarity("old pottery", "old kilns") > similarity("old pottery", "new kilns")


def test_the_server_does_not_import_gensim():
    check = "import sys, qagplus_distractor.server; sys.exit('gensim' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
