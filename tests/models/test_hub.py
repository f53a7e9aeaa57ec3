import pytest
from transformers import AutoTokenizer, BertConfig

from commitwright.errors import CommitwrightError
from commitwright.models.hub import pretrained


def test_a_configuration_alone_gives_no_tokenizer(tmp_path):
    BertConfig().save_pretrained(tmp_path)
    with pytest.raises(CommitwrightError, match="no vocabulary"):
        pretrained(AutoTokenizer, str(tmp_path))
