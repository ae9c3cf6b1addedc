import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", ",", "the", "cat", "dog", "sat", "##s", "on", "1990"]


@pytest.fixture
def small(tmp_path):
    """The folder of an untrained transformer of two layers."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8}
    BertModel(BertConfig(vocab_size=len(VOCABULARY), **sizes)).save_pretrained(tmp_path / "small")
    BertTokenizer({piece: at for at, piece in enumerate(VOCABULARY)}).save_pretrained(tmp_path / "small")
    return tmp_path / "small"
