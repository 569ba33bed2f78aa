from io import BytesIO

import docx
from openxml_audit import OpenXmlValidator

from qagplus.formats import export, save
from tests.qagplus.formats.quizzes import awkward_quiz, exported


def test_a_validator_finds_nothing_that_a_blank_document_lacks(tmp_path):
    def findings(path):
        # python-docx's template has a second list of styles for Word 2010, which is out of step even when blank.
        found = {error.description for error in OpenXmlValidator().validate(path).errors}
        return {description for description in found if "stylesWithEffects" not in description}

    docx.Document().save(tmp_path / "blank.docx")
    baseline = findings(tmp_path / "blank.docx")
    for path in save(export(awkward_quiz(), "docx"), tmp_path / "quiz.docx"):
        assert findings(path) <= baseline


def test_a_question_stays_with_its_options():
    paragraphs = docx.Document(BytesIO(exported(awkward_quiz(), "docx")[""])).paragraphs
    assert [bool(line.paragraph_format.keep_with_next) for line in paragraphs[-9:]] == [True] * 8 + [False]


def test_letter_paper():
    [section] = docx.Document(BytesIO(exported(awkward_quiz(), "docx", paper="letter")[""])).sections
    assert (section.page_width.inches, section.page_height.inches) == (8.5, 11)
