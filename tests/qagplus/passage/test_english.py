import pytest

from qagplus.passage.english import is_english


@pytest.mark.parametrize(
    "text",
    [
        "WET PAINT",
        "Pool closed Mondays. No diving. Towels £2.",
        "Car park closed 6-8 Sept. Info: ext. 4417, www.parking.example",
        "Colour centre programme cancelled; neighbours apologise.",
        "Mitochondrial phosphorylation drives chemiosmotic ATP synthesis.",
        "Zoë Marchetti-Núñez met Łukasz Wróbel in São Tomás.",
        "Talk by Ana de la Cruz, Los Angeles, in Room 4.",
        "The Greeks called it λόγος, and the French say “c’est la vie” of the same thing.",
        "For sale: oak table, four chairs, small lamp. Good condition. Buyer collects. Cash only. Call after six.",
    ],
)
def test_english(text):
    assert is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "La construction de la nation exige une grande attention.",
        "Die Kinder spielen im Garten, weil das Wetter so warm ist.",
        "El perro come en la casa de mi abuela.",
        "Het water in de rivier is warm en we gaan er met de boot over.",
        "Il gatto dorme in casa con la nonna.",
        "A cidade não tem uma estação, mas os moradores viajam em barcos.",
        "Mieszkańcy wioski przez wiele lat wytwarzali sól, którą potem sprzedawali kupcom przybywającym z daleka.",
        "Penduduk desa itu membuat garam dari air laut dan menjualnya kepada pedagang yang datang dari jauh.",
        "Жители деревни добывали соль из морской воды.",
        "村民们用海水制盐，然后卖给远方的商人。",
        "كان سكان القرية يصنعون الملح من ماء البحر",
        "गाँव के लोग समुद्र के पानी से नमक बनाते थे।",
    ],
)
def test_other_languages(text):
    assert not is_english(text)
