import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from claimlight.text.cleaning import clean
from claimlight.text.language import detect_language
from claimlight.text.links import links_in
from claimlight.text.pasted import as_written
from claimlight.text.sentences import sentence_spans
from claimlight.text.words import GRAPHEME, word_spans

AWKWARD = ["a", "É", "e\u0301", "致癌", "𰻞", " ", "\n", ". ", "。", "#", "@", "👩‍⚕️", "\u200b", "ﬃ"]
texts = st.text() | st.lists(st.sampled_from(AWKWARD)).map("".join)


def cut(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("Masks work https://t.co/abc via @who", "masks work via"),
        ("Garlic cures #covid", "garlic cures covid"),
        ("Garlic cures flu. #health #tips", "garlic cures flu."),
        ("Cases fell pic.twitter.com/x1 #covid", "cases fell"),
        ("【通知】喝醋防病毒[微笑]http://t.cn/R1快转", "通知 喝醋防病毒 快转"),
        ("@所有人喝醋能防新冠", "喝醋能防新冠"),
        ("ＧＡＲ\u200bLIC isn’t a cure 🧄", "garlic isn't a cure"),
        ("Over 40,000 tests, they said", "over 40000 tests they said"),
    ],
)
def test_cleaning_removes_source_marks_and_keeps_the_claim(text, cleaned):
    assert clean(text).text == cleaned


@given(texts)
def test_every_cleaned_character_points_into_the_text_in_order(text):
    cleaned = clean(text)
    assert len(cleaned.origins) == len(cleaned.text)
    assert list(cleaned.origins) == sorted(cleaned.origins)
    assert all(0 <= origin < len(text) for origin in cleaned.origins)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("电磁炉会致癌", ["电磁炉", "会", "致癌"]),
        ("電磁爐會導致癌症", ["電磁爐", "會", "導致", "癌症"]),
        ("Masks don’t help, sugar-free gum", ["Masks", "don’t", "help", "sugar-free", "gum"]),
        ("听说 5G tower 会传播　病毒", ["听说", "5G", "tower", "会", "传播", "病毒"]),
        ("🚨Up 3.5% in CAFÉ", ["Up", "3.5%", "in", "CAFÉ"]),
    ],
)
def test_words_are_whole(text, words):
    assert cut(text, word_spans(text)) == words


@given(texts)
def test_words_never_overlap_or_split_a_visible_character(text):
    edges = [edge for span in word_spans(text) for edge in span]
    assert edges == sorted(edges)
    assert set(edges) <= {match.start() for match in regex.finditer(r"\X", text)} | {len(text)}


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Smith of the U.S. said 3.5 mg is safe.", "Really?!", "Yes"],
        ['He said "it works."', "It does not."],
        ["喝醋能防病毒。", "真的！", "快转发"],
        ["A line that was\nwrapped here."],
        ["1. Wash your hands.", "2. Stay at home until day 14.", "Then go out"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    text = " ".join(sentences)
    assert cut(text, sentence_spans(text)) == sentences


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Garlic cures covid", "en"),
        ("ok lol c u l8r", "en"),
        ("Eating 板蓝根 cures the flu", "en"),
        ("CAFÉ crème 🧄 CURES Covid-19!!", "en"),
        ("听说 5G tower 会传播　病毒", "zh"),
        ("這種疫苗對兒童有害", "zh"),
        ("El ajo cura la gripe en dos días.", "other"),
        ("Knoblauch heilt die Grippe in zwei Tagen", "other"),
        ("Le vaccin rend les enfants malades", "other"),
        ("Bawang putih bisa menyembuhkan virus corona", "other"),
        ("ニンニクは風邪を治す", "other"),
        ("Чеснок лечит грипп", "other"),
    ],
)
def test_language(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize(
    ("pasted", "left"),
    [
        ("[14/10/2021, 3:34:09 p. m.] +44 7700 900123: Tea cures flu", "Tea cures flu"),
        ("[3:34 PM, 14/10/2021] Dr. Ann Lee: Tea cures flu", "Tea cures flu"),
        ("Auntie, [Oct 14, 2021 at 3:34 PM]\nTea cures flu", "Tea cures flu"),
        ("Auntie — Today at 3:34 PM\nTea cures flu", "Tea cures flu"),
        ("阿姨 15:34:09\n喝茶治感冒", "喝茶治感冒"),
        ("From: Ann <a@b.example>\nSubject: Fwd: Tea cures flu", "Tea cures flu"),
        ("On 3 May 2021, Ann <a@b.example>\nwrote:\n>5G spreads flu", "5G spreads flu"),
        ("[10:30] Tea cures flu. Also: so does gin", "Tea cures flu. Also: so does gin"),
        ("[10:30] 喝茶能治感冒，专家提醒：快转发", "喝茶能治感冒，专家提醒：快转发"),
        ("14/10/2021, 15:34 - John A. Smith: Tea cures flu", "Tea cures flu"),
        ("14/10/2021, 15:34 - Smith, John: Tea cures flu", "Tea cures flu"),
        ("14/10/2021, 15:34 - +33 6 12 34 56 78: Tea cures flu", "Tea cures flu"),
        ('From: "Smith, John" <j@b.example>\nTea cures flu', "Tea cures flu"),
        ("On 3 May 2021 at 10:30, Ann <\na@b.example> wrote:\nTea cures flu", "Tea cures flu"),
        ("On 5 May WHO owned up and wrote:\nTea", "On 5 May WHO owned up and wrote: Tea"),
        ("[10:30] Banks close at 11:45", "Banks close at 11:45"),
        ("To: all. Tea cures flu, ask @ann", "To: all. Tea cures flu, ask @ann"),
        (">5 mg of HbA1c and H1N1v", ">5 mg of HbA1c and H1N1v"),
    ],
)
def test_only_what_an_app_added_is_blanked(pasted, left):
    written = as_written(pasted)
    assert (len(written), " ".join(written.split())) == (len(pasted), left)


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("看HTTPS://WWW.A.example/wiki/疫苗，快", "a.example/wiki/疫苗"),
        ("(prize.example/claim?utm_source=x&id=3).", "prize.example/claim?id=3"),
        ("ｈｔｔｐｓ：／／ａ．ｅｘａｍｐｌｅ/#/b", "a.example#/b"),
    ],
)
def test_a_link_has_one_spelling(text, link):
    assert links_in(text) == {link}


@given(st.text("🇬🇧🇺a\u200d\u0301\u0903👩🏽\r\n\u0600"))
def test_characters_are_cut_as_unicode_cuts_them(text):
    assert GRAPHEME.findall(text) == regex.findall(r"\X", text)
