"""Every script is scored, and ASCII exactly as the metrics' own tokenizers score it."""

import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from commitwright.evaluation.metrics.aggregate import values
from commitwright.evaluation.metrics.rouge import rouge_l
from commitwright.evaluation.metrics.statistics import Outcome, measure
from commitwright.evaluation.metrics.tokens import spaced, tokens

OVERLAPS = ("subject_rouge_l", "rouge_l", "bleu", "bleu_lower", "b_norm", "meteor", "log_mnext", "edit_similarity")
NEAR_MISSES = {
    "Chinese": ("修复解析空文件时的崩溃", "修复解析大文件时的崩溃"),
    "Japanese": ("空のファイルを読むときのエラーを修正", "空のファイルを書くときのエラーを修正"),
    "Thai": ("แก้ไขข้อผิดพลาดเมื่ออ่านไฟล์", "แก้ไขข้อผิดพลาดเมื่อเขียนไฟล์"),
    "Khmer": ("កែកំហុសពេលអានឯកសារ", "កែកំហុសពេលសរសេរឯកសារ"),
    "Korean": ("빈 파일을 읽을 때 오류 수정", "빈 파일 읽을 때의 오류를 수정함"),
    "Russian": ("Исправить ошибку при чтении пустого файла", "Исправить ошибку при чтении большого файла"),
    "Greek": ("Διόρθωση σφάλματος στην ανάγνωση κενού αρχείου", "Διόρθωση σφάλματος στην ανάγνωση μεγάλου αρχείου"),
    "Arabic": ("إصلاح خطأ عند قراءة ملف فارغ", "إصلاح خطأ عند قراءة ملف كبير"),
    "Hindi": ("खाली फ़ाइल पढ़ने की त्रुटि ठीक करें", "खाली फ़ाइल पढ़ने की त्रुटि ठीक की"),
    "Vietnamese": ("sửa lỗi khi đọc tệp rỗng", "sửa lỗi khi đọc tệp rộng"),
}
ascii_text = st.text(st.characters(max_codepoint=127)) | st.text("aB1_ -.\n", max_size=20)


def scored(message, reference, wordnet, convention="free"):
    return values([measure(Outcome(message, reference, convention, ""), wordnet)], OVERLAPS)


@pytest.mark.parametrize("language", NEAR_MISSES)
@pytest.mark.parametrize(("convention", "prefix"), [("free", ""), ("angular", "fix(解析): ")])
def test_a_message_scores_the_most_and_a_near_miss_less(wordnet, language, convention, prefix):
    real, near = (prefix + text for text in NEAR_MISSES[language])
    best, close = (scored(text, real, wordnet, convention) for text in (real, near))
    assert best == dict.fromkeys(OVERLAPS, 100) | {"meteor": pytest.approx(100, abs=0.3)}
    assert {name: score for name, score in close.items() if not 20 < score < best[name]} == {}
    assert scored(unicodedata.normalize("NFD", real), real, wordnet, convention) == best


@pytest.mark.parametrize("pair", [("添加日志。", "修复崩溃。"), ("किताब", "कातिब"), ("été", "ôtá")])
def test_other_words_share_nothing(wordnet, pair):
    found = scored(*pair, wordnet)
    assert (found["rouge_l"], found["log_mnext"]) == (0, 0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("修复readFile的错误。", "修 复 readFile 的 错 误 。"),
        ("ที่นี่", "ที่ นี่"),
        ("त्रुटि ठीक।", "त्रुटि ठीक ।"),
        ("\uff21\uff30\uff29\uff08ｶﾞ\uff09", "API ( ガ )"),
        ("\u200fملف\u200b«x»", "ملف « x »"),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected.split()


def test_emoji_count_in_rouge_only_where_there_is_no_word():
    assert (rouge_l("🎉", "🎉"), rouge_l("🎉", "🐛"), rouge_l("🎉 start", "🐛 start")) == (1, 0, 1)


def test_a_name_is_grounded_without_spaces_around_it():
    found = [
        measure(Outcome(f"修复{name}的错误", "", "free", "+readfile()"), None) for name in ("readFile", "loadFile")
    ]
    assert [row["grounded"] for row in found] == [1, 0]


@given(ascii_text, ascii_text)
def test_ascii_is_tokenized_as_the_metrics_define(first, second):
    assert spaced(first) == first
    assert tokens(first) == re.findall(r"[^\W_]+|\S", first)
    assert tokens(first, underscores_join=True) == re.findall(r"\w+|[^\w\s]", first)
    assert rouge_l(first, second) == RougeScorer(["rougeL"]).score(second, first)["rougeL"].fmeasure
